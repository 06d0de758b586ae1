# Backward elimination as an R user runs it, with no report. Usage: Rscript by_step.R DATA.csv FORMULA
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[1])
print(summary(step(lm(as.formula(arguments[2]), rows), trace = 0)))
