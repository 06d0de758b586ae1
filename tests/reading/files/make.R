# Writes survey.rds and several.rda. Run it in this folder: Rscript make.R
d <- data.frame(
  y = c(1.5, 2.5, NA, 4), n = c(1L, NA, 3L, 4L), g = factor(c("low", "high", NA, "low"), levels = c("low", "high")),
  s = c("é", "b", NA, "b"), t = c(TRUE, FALSE, NA, TRUE), day = as.Date("2024-03-01") + c(0, 1, NA, 3),
  at = as.POSIXct("2024-03-01 12:00", tz = "UTC") + c(0, 1, NA, 3) * 3600, row.names = c("w", "x", "y", "z")
)
attr(d$y, "label") <- "Yield"
d$h <- structure(c(1, 2, 1, 9), labels = c(Male = 1, Female = 2), na_values = 9, class = "haven_labelled_spss")
saveRDS(d, "survey.rds")
other <- data.frame(a = 1:3)
f <- function(x) x
save(d, other, f, file = "several.rda", compress = "xz")
