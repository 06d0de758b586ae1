# Writes expected.json. Run it in this folder: Rscript expected.R

suppressMessages({
  library(car)
  library(lmtest)
})
cars <- read.csv("../oracle/mtcars.csv")
plain <- lm(mpg ~ wt + hp + factor(cyl), cars)
weighted <- lm(mpg ~ wt + hp + factor(cyl), cars, weights = gear)

rows <- function(model) {
  lapply(list(
    leverage = hatvalues(model), sigma = influence(model)$sigma, cooks_distance = cooks.distance(model),
    standardized = rstandard(model), studentized = rstudent(model), dffits = dffits(model)
  ), unname)
}
result <- function(test) unname(c(test$statistic, test$p.value))
sizes <- c(3, 4, 5, 6, 11, 12, 100, 5000)

jsonlite::write_json(list(
  version = R.version.string,
  rows = list(plain = rows(plain), weighted = rows(weighted)),
  vif = list(plain = unname(vif(plain)[, 1]), weighted = unname(vif(weighted)[, 1])),
  breusch_pagan = result(bptest(plain)),
  durbin_watson = result(dwtest(plain, alternative = "two.sided", exact = TRUE)),
  brown_forsythe = leveneTest(mpg ~ factor(cyl), cars)[1, "Pr(>F)"],
  shapiro_wilk = setNames(lapply(sizes, function(n) result(shapiro.test(sin(1:n) + sin((1:n)^2) + (1:n) %% 3))), sizes)
), "expected.json", digits = 14, auto_unbox = TRUE)
