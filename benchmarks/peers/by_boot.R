# The bootstrap as an R user runs it, with no report. Usage: Rscript by_boot.R DATA.csv FORMULA
arguments <- commandArgs(trailingOnly = TRUE)
refit <- function(data, rows) coef(lm(as.formula(arguments[2]), data[rows, ]))
print(boot::boot(read.csv(arguments[1]), refit, R = 10000))
