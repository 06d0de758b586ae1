# A regression report through R Markdown. Arguments: "base" or "easystats", data file, formula, output file.
given <- commandArgs(trailingOnly = TRUE)
model <- lm(as.formula(given[3]), data = read.csv(given[2]))
chunk <- switch(given[1],
  base = "summary(model); confint(model); anova(model); plot(rev(model$model)); hist(residuals(model)); plot(model)",
  easystats = "report::report(model); plot(performance::check_model(model))"
)
document <- tempfile(fileext = ".Rmd")
writeLines(c("---", "title: Report", "---", "```{r}", strsplit(chunk, "; ")[[1]], "```"), document)
rmarkdown::render(document, "html_document", given[4], quiet = TRUE)
