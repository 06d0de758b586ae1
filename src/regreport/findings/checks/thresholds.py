"""Every threshold behind a verdict. docs/checks.md explains them; benchmarks/verdicts.py measures them."""

# Evidence: p-values, each already multiplied by the number of places where its check looked.
CLEAR = 0.008  # Five checks can be wrong by chance, and together must stay under 5%.
SUGGESTIVE = 0.05
PERSISTS = 0.02  # A pattern is more than the influential rows if it is this clear without them.
# A curve is, too, if it fits better than leaving them out does: by this many error variances, and this many more for
# each further coefficient that it takes.
BETTER_FIT = 3.0
PRICE_OF_A_COEFFICIENT = 6.0

# Residual degrees of freedom.
FEWEST_DF = 6  # With fewer, finding nothing means nothing.
FEW_DF = 20  # With fewer, only a strong departure would show.
SANDWICH_DF = 150  # With this many, a sandwich estimate is steady enough to strengthen the evidence for a curve.

# Sizes: the least for a caution, and for a problem.
CURVE = (0.15, 0.3)  # The curve's root mean square, in SDs of the scatter around it.
SPREAD_RATIO = (1.35, 1.7)  # The largest residual SD over the smallest, among thirds or groups.
SPREAD_VARIATION = (0.08, 0.15)  # Keeps one odd group among many from deciding that ratio.
NON_NORMALITY = (0.015, 0.035)  # 1 − W.
NON_NORMAL_TAILS = (0.012, 0.022)  # The same for heavy tails, which W feels less than it does skew.
SERIAL_CORRELATION = (0.1, 0.25)
VIF = (5.0, 10.0)

SMALLEST_GROUP = 5  # Whose spread is compared with others.
GROUP_SD_RULE = (2.0, 0.25)  # A first course's ratio of group SDs, and the p-value under which it earns a caution.
FAN_RULE = (1.7, 0.1)  # The same along a predictor.
SKEWED = 0.5
LEANING = 0.15  # Skewness measured by the 5th, 50th and 95th percentiles.
HEAVY_TAILED = 1.0  # Excess kurtosis.
# t tests bear non-normal errors with this many rows for each slope, and Cochran's 25 × skewness², if no row has
# more than this leverage.
ROWS_FOR_AVERAGING = 50
ROWS_FOR_SKEW = 25
LEVERAGE_FOR_AVERAGING = 0.25

FILE_ORDER_CORRELATION = 0.5
FILE_ORDER_EVIDENCE = 0.001
SORTED = 0.88  # The share of steps that go one way in a column that the file is sorted by, perhaps within groups.

OUTLIER_LEVEL = 0.05  # For all rows together, by Bonferroni's rule.
SMALLEST_OUTLIER = 3.0
LEVERAGE_MULTIPLE = 3.0  # Of the average leverage.
COOKS_DISTANCE = 0.5
DOMINANT_SHARE = 1 / 3  # An outlier with this share of the residual sum of squares is influential through σ̂.
# An influential row with either of these outranks the spread and shape of the residuals.
COMMANDING_LEVERAGE = 0.5
COMMANDING_COOKS_DISTANCE = 20.0
LONE_LEVERAGE = 0.97  # The slope of a line then rests on one row.
LARGEST_CLUMP = 5  # Of rows that are tested together.
CLUMP_COOKS_DISTANCE = 1.0
CLUMP_LEVERAGE_MULTIPLE = 1.5
CLUMP_MISS = 3.0  # Standard errors by which the other rows must miss each of them.
MOVED = 1.0  # Standard errors by which an estimate must move to be worth a mention.

CHANCE_COLLINEARITY = 0.002
PRECISE_T = 4.0  # Overlapping predictors whose t values all reach this have been told apart after all.
CLOSE_CORRELATION = 0.8

SMALL_COUNT_MEAN = 5.0
WORTH_A_LOG = 10.0  # The 90th percentile over the 10th, for a log that is tried to rein in far-out rows.
