"""What the saved figures show, against the same quantities from statsmodels and SciPy."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.image import imread
from render.drawn import plots_of
from scipy import stats

import regreport


@pytest.fixture
def draw(tmp_path):
    """Saves a page of one figure, with the PNG files beside it on request, and reads its plots."""

    def plots(name, data, formula, png=False, **options):
        outline = tmp_path / "outline.md.j2"
        outline.write_text(f'{{{{ figure("{name}") }}}}')
        analysis = regreport.analyze(data, formula, **options)
        analysis.save(tmp_path / "page.html", template=outline, figures=tmp_path / "png" if png else None)
        return plots_of((tmp_path / "page.html").read_text("utf-8"))

    return plots


def predicted(fit, alpha=0.05, **columns):
    return fit.get_prediction(pd.DataFrame(columns)).summary_frame(alpha)


def span(values):
    return np.linspace(values.min(), values.max(), 200)


def assert_histogram(plot, values):
    bars = [plot.values(bar) for bar in plot.areas]
    counts = [((x.min() <= values + 0.01) & (values + 0.01 < x.max())).sum() for x, _ in bars]
    assert [y.max() for _, y in bars] == pytest.approx(counts, abs=0.1)
    assert sum(counts) == len(values)


def assert_qq_plot(plot, fit):
    n, ordered = int(fit.nobs), np.sort(fit.get_influence().resid_studentized_internal)
    quantiles = stats.norm.ppf((np.arange(1, n + 1) - 3 / 8) / (n + 1 / 4))  # Blom's scores.
    assert plot.has_points(quantiles, ordered, among=plot.dots)
    assert plot.has_line(quantiles, quantiles)
    ((x, y),) = map(plot.values, plot.areas)
    assert (y > x).sum() > 10 < (y < x).sum()


@pytest.mark.parametrize("level", [0.95, 0.8])
def test_the_points_line_bands_and_labels_of_a_simple_regression(draw, plants, level):
    (plot,) = draw("main", plants, "height ~ light", level=level, unit={"height": "cm"}, label={"light": "sunshine"})
    x = span(plants.light)
    at = predicted(smf.ols("height ~ light", plants).fit(), 1 - level, light=x)
    assert plot.has_points(plants.light, plants.height, among=plot.dots)
    assert plot.has_line(x, at["mean"])
    assert plot.has_band(x, at.mean_ci_lower, at.mean_ci_upper)
    assert plot.has_band(x, at.obs_ci_lower, at.obs_ci_upper)
    assert plot.has_line(x, at.obs_ci_lower) and plot.has_line(x, at.obs_ci_upper)
    assert (plot.x_label.lower(), plot.y_label.lower()) == ("sunshine", "height (cm)")
    assert sum(f"{level:.0%}" in text for text in plot.words) == 2


def test_a_weighted_fit_of_some_rows_is_drawn_with_those_rows_alone(draw, plants):
    (plot,) = draw("main", plants, "height ~ light", weights="water", where="soil != sand")
    some = plants[plants.soil != "sand"]
    x = span(some.light)
    at = predicted(smf.wls("height ~ light", some, weights=some.water).fit(), light=x)
    assert plot.has_points(some.light, some.height, among=plot.dots)
    assert plot.has_line(x, at["mean"])
    assert plot.has_band(x, at.mean_ci_lower, at.mean_ci_upper)


def test_a_new_case_is_marked_with_its_interval(draw, plants):
    (plot,) = draw("main", plants, "height ~ light", predict="light=18")
    at = predicted(smf.ols("height ~ light", plants).fit(), light=[18])
    assert plot.has_points(18, at["mean"], among=plot.markers)
    assert plot.has_segments(18, at.obs_ci_lower, 18, at.obs_ci_upper)


def test_a_model_in_logs_is_drawn_on_both_scales(draw, plants):
    logs, original = draw("main", plants, "log(height) ~ log(light)")
    x = span(plants.light)
    at = predicted(smf.ols("np.log(height) ~ np.log(light)", plants).fit(), light=x)
    for plot, across, up in ((logs, np.log, np.asarray), (original, np.asarray, np.exp)):
        assert plot.has_points(across(plants.light), up(np.log(plants.height)), among=plot.dots)
        assert plot.has_line(across(x), up(at["mean"]))
        assert plot.has_band(across(x), up(at.mean_ci_lower), up(at.mean_ci_upper))


def test_each_group_has_its_own_line(draw, plants):
    (plot,) = draw("main", plants, "height ~ light * soil")
    fit = smf.ols("height ~ light * soil", plants).fit()
    assert plot.has_points(plants.light, plants.height, among=plot.markers)
    for soil, rows in plants.groupby("soil"):
        x = span(rows.light)
        at = predicted(fit, light=x, soil=soil)
        assert plot.has_line(x, at["mean"])
        assert plot.has_band(x, at.mean_ci_lower, at.mean_ci_upper)
        assert soil in plot.words


def test_box_plots(draw, plants):
    plants = plants[:51]  # With 17 rows in a group, every usual rule gives the same quartiles.
    (plot,) = draw("main", plants, "height ~ soil")
    groups = plants.groupby("soil").height
    assert [text for _, text in plot.x_ticks] == ["clay", "loam", "sand"]
    assert plot.has_points(groups.ngroup(), plants.height, among=plot.dots, sideways=0.2)
    assert plot.has_points([0, 1, 2], groups.mean(), among=plot.markers)
    for i, (_, heights) in enumerate(groups):
        lower, median, upper = heights.quantile([0.25, 0.5, 0.75])
        within = heights[heights.between(lower - 1.5 * (upper - lower), upper + 1.5 * (upper - lower))]
        sides = plot.values(plot.areas[i])[0]
        assert (sides.min() + sides.max()) / 2 == pytest.approx(i, abs=0.01)
        assert plot.has_band([sides.min(), sides.max()], lower, upper)
        assert plot.has_segments(sides.min(), median, sides.max(), median)
        assert plot.has_segments(i, [within.min(), upper], i, [lower, within.max()])


def test_many_groups_are_ranked_by_their_means(draw):
    names = np.repeat([f"site {a}{b}" for a in "abcde" for b in "uvwxyz"], 3)
    data = pd.DataFrame({"site": names, "y": np.random.default_rng(1).normal(50, 9, 90)})
    ranked = data.groupby("site").y.mean().sort_values(ascending=False)
    for plot, means in zip(draw("main", data, "y ~ site"), (ranked[:15], ranked[15:]), strict=True):
        at = predicted(smf.ols("y ~ site", data).fit(), site=means.index)
        assert [text for _, text in plot.y_ticks] == list(means.index)
        assert plot.has_points(means, range(15), among=plot.markers)
        assert sorted(plot.values(plot.dots)[0]) == pytest.approx(sorted(data.y[data.site.isin(means.index)]), abs=0.1)
        assert plot.has_segments(at.mean_ci_lower, range(15), at.mean_ci_upper, range(15))


@pytest.mark.parametrize(("name", "others"), [("main", ""), ("interaction", " + water")])
def test_two_factors_show_each_combination(draw, plants, name, others):
    plants["shade"] = np.where(plants.light > 8, "open", "shaded")
    formula = f"height ~ shade * soil{others}"
    (plot,) = draw(name, plants, formula)
    cells = {"soil": ["clay", "loam", "sand"] * 2, "shade": np.repeat(["open", "shaded"], 3)}
    at = predicted(smf.ols(formula, plants).fit(), **cells, water=plants.water.median())
    assert plot.has_points(plants.groupby("soil").ngroup(), plants.height, among=plot.markers[:60], sideways=0.15)
    assert plot.has_points([0, 1, 2] * 2, at["mean"], among=plot.markers[60:], sideways=0.1)
    x = plot.values(plot.markers[60:])[0]
    assert plot.has_segments(x, at.mean_ci_lower, x, at.mean_ci_upper)
    assert plot.has_line(x[:3], at["mean"][:3]) and plot.has_line(x[3:], at["mean"][3:])


def test_three_factors_show_the_data_by_each(draw, plants):
    plants = plants.assign(shade=np.where(plants.light > 8, "open", "shaded"), pot=np.tile(["big", "small"], 30))
    for plot, name in zip(draw("main", plants, "height ~ soil + shade + pot"), ("soil", "shade", "pot"), strict=True):
        groups = plants.groupby(name).height
        assert plot.has_points(groups.ngroup(), plants.height, among=plot.dots, sideways=0.2)
        assert plot.has_points(range(groups.ngroups), groups.mean(), among=plot.markers)


def test_several_predictors_show_the_differences_that_their_labels_name(draw, plants):
    (plot,) = draw("main", plants, "height ~ light + water + soil")
    fit = smf.ols("height ~ light + water + soil", plants).fit()
    terms = ["light", "water", "soil[T.loam]", "soil[T.sand]"]
    labels = [text for _, text in plot.y_ticks]
    ends = [pd.Series([label]).str.findall(r"[\d.]*\d")[0] for label in labels[:2]]
    steps = np.array([*(abs(float(a) - float(b)) for a, b in ends), 1, 1])
    assert all(word in label.lower() for word, label in zip(["light", "water", "loam", "sand"], labels, strict=True))
    assert plot.has_points(fit.params[terms] * steps, range(4), among=plot.markers)
    low, high = fit.conf_int().loc[terms].to_numpy().T * steps
    assert plot.has_segments(low, range(4), high, range(4))


def test_added_variable_plots(draw, plants):
    plots = draw("added_variables", plants, "height ~ light + water")
    for plot, (name, other) in zip(plots, [("light", "water"), ("water", "light")], strict=True):
        x, y = (smf.ols(f"{column} ~ {other}", plants).fit().resid for column in (name, "height"))
        assert plot.has_points(x, y, among=plot.dots)
        assert plot.has_line(span(x), span(x) * np.polyfit(x, y, 1)[0])
        assert name in plot.x_label.lower()


def test_predictions_hold_the_other_predictor_at_its_median(draw, plants):
    plants["water"] = plants.water.round()
    plot, _ = draw("predictions", plants[:59], "height ~ light + water")
    x = span(plants.light[:59])
    at = predicted(smf.ols("height ~ light + water", plants[:59]).fit(), light=x, water=plants.water[:59].median())
    assert plot.has_line(x, at["mean"])
    assert plot.has_band(x, at.mean_ci_lower, at.mean_ci_upper)


def test_histograms_count_every_row(draw, plants):
    plants["height"] += 0.05  # No value then lies on the edge of a bar.
    (plot,) = draw("main", plants, "height ~ 1")
    assert_histogram(plot, plants.height)
    assert plot.values(plot.lines[0])[0] == pytest.approx(plants.height.mean(), abs=0.03)
    for plot, (soil, rows) in zip(
        draw("group_histograms", plants, "height ~ soil"), plants.groupby("soil"), strict=True
    ):
        assert_histogram(plot, rows.height)
        assert soil in plot.words


@pytest.mark.parametrize(
    ("name", "position", "across", "up"),
    [
        ("residuals", 0, "light", "residual"),
        ("order", 0, "row", "residual"),
        ("spread", 0, "fitted", "root"),
        ("influence", 0, "leverage", "standardized"),
        ("diagnostics", 0, "light", "residual"),
        ("diagnostics", 5, "leverage", "standardized"),
        ("residual_plots", 0, "fitted", "residual"),
        ("data", 0, "light", "height"),
    ],
)
def test_scatterplots_have_a_dot_for_each_row(draw, plants, name, position, across, up):
    fit = smf.ols("height ~ light", plants).fit()
    standardized, leverage = fit.get_influence().resid_studentized_internal, fit.get_influence().hat_matrix_diag
    rows = plants.assign(fitted=fit.fittedvalues, residual=fit.resid, row=np.arange(1, 61), leverage=leverage)
    rows = rows.assign(standardized=standardized, root=np.sqrt(abs(standardized)))
    plot = draw(name, plants, "height ~ light")[position]
    assert plot.has_points(rows[across], rows[up], among=plot.dots)
    assert across in plot.x_label.lower()


@pytest.mark.parametrize(
    ("right_side", "count"), [("light", 1), ("poly(light, 2)", 1), ("light + water", 1), ("water + light", 2)]
)
def test_a_residual_plot_that_mirrors_the_first_is_left_out(draw, plants, right_side, count):
    assert len(draw("residuals", plants, f"height ~ {right_side}")) == count


def test_residuals_that_coincide_are_set_side_by_side(draw):
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"x": rng.integers(1, 6, 60), "y": rng.integers(1, 6, 60)})
    (plot,) = draw("residuals", data, "y ~ x")
    assert plot.has_points(data.x, smf.ols("y ~ x", data).fit().resid, among=plot.dots, sideways=0.25)
    assert len(np.unique(plot.dots, axis=0)) == 60 > len(data.drop_duplicates())


def test_residuals_are_coloured_by_the_groups_that_are_compared(draw, plants):
    plot = draw("residuals", plants, "height ~ light * soil")[0]
    rows = plants.assign(residual=smf.ols("height ~ light * soil", plants).fit().resid)
    for i, (soil, some) in enumerate(rows.groupby("soil")):
        assert plot.has_points(some.light, some.residual, among=plot.markers[20 * i : 20 * i + 20], sideways=0.2)
        assert soil in plot.words


def test_an_outlier_is_labelled_in_the_residual_and_quantile_plots_but_not_on_a_worksheet(draw, plants):
    plants.loc[16, "height"] += 18
    fit = smf.ols("height ~ light", plants).fit()
    assert "17" in draw("residuals", plants, "height ~ light")[0].labels_near(plants.light[16], fit.resid[16])
    top = stats.norm.ppf((60 - 3 / 8) / 60.25), fit.get_influence().resid_studentized_internal[16]
    assert "17" in draw("normality", plants, "height ~ light")[1].labels_near(*top)
    assert not any("17" in plot.words or plot.markers for plot in draw("residual_plots", plants, "height ~ light"))


def test_the_residuals_under_a_normal_curve_and_their_quantiles(draw, plants):
    histogram, quantiles = draw("normality", plants, "height ~ light")
    fit = smf.ols("height ~ light", plants).fit()
    assert_histogram(histogram, fit.resid - 0.01)
    edges = histogram.values(np.vstack(histogram.areas))[0]
    width = np.ptp(edges) / len(histogram.areas)
    assert histogram.has_line(span(edges), 60 * width * stats.norm.pdf(span(edges), scale=np.sqrt(fit.scale)))
    assert_qq_plot(quantiles, fit)


def test_an_influential_row_is_named_and_the_line_is_drawn_without_it(draw, plants):
    plants.loc[6, ["light", "height"]] = 30, 25
    (leverage,), (refit,) = (draw(name, plants, "height ~ light") for name in ("influence", "main"))
    measures = smf.ols("height ~ light", plants).fit().get_influence()
    assert "7" in leverage.labels_near(measures.hat_matrix_diag[6], measures.resid_studentized_internal[6])
    assert refit.has_points(30, 25, among=refit.markers)
    assert "7" in refit.labels_near(30, 25)
    for rows in (plants, plants.drop(6)):
        assert refit.has_line(
            span(plants.light), np.polyval(np.polyfit(rows.light, rows.height, 1), span(plants.light))
        )


def test_a_remedy_shows_the_residuals_before_and_after(draw, plants):
    plants["height"] += 30 - 0.6 * (plants.light - 8) ** 2
    before, after = draw("remedy", plants, "height ~ light")
    for plot, formula in ((before, "height ~ light"), (after, "height ~ light + I(light**2)")):
        fit = smf.ols(formula, plants).fit()
        assert plot.has_points(fit.fittedvalues, fit.resid, among=plot.dots)
    x, smooth = before.values(max(before.lines, key=len))
    assert smooth[np.argmin(abs(x - x.mean()))] > 3 and max(smooth[0], smooth[-1]) < -3


def test_segments_are_the_residuals_and_the_parts_of_the_sums_of_squares(draw, plants):
    plants = plants[:25]
    x, y, fitted = plants.light, plants.height, smf.ols("height ~ light", plants).fit().fittedvalues
    plots = [*draw("segments", plants, "height ~ light"), *draw("sums_of_squares", plants, "height ~ light")]
    for plot, (start, end) in zip(plots, [(fitted, y), (y.mean(), y), (y.mean(), fitted), (fitted, y)], strict=True):
        assert plot.has_points(x, y, among=plot.dots)
        assert plot.has_segments(x, start, x, end)


def test_the_quadrants_are_divided_at_the_means(draw, plants):
    (plot,) = draw("quadrants", plants, "height ~ light")
    agree = plants[(plants.light > plants.light.mean()) == (plants.height > plants.height.mean())]
    assert plot.has_points(agree.light, agree.height, among=plot.markers[: len(agree)])
    assert plot.values(plot.lines[0])[0] == pytest.approx(plants.light.mean(), abs=0.03)


def test_three_lines(draw, plants):
    (plot,) = draw("three_lines", plants, "height ~ light")
    x = span(plants.light)
    slope, intercept = np.polyfit(plants.height, plants.light, 1)
    assert plot.has_line(x, smf.ols("height ~ light", plants).fit().predict(pd.DataFrame({"light": x})))
    assert plot.has_line(x, smf.quantreg("height ~ light", plants).fit().predict(pd.DataFrame({"light": x})))
    assert plot.has_line(x, (x - intercept) / slope)


def test_extrapolation_continues_the_line_past_the_data(draw, plants):
    (plot,) = draw("extrapolation", plants, "height ~ light")
    line = np.poly1d(np.polyfit(plants.light, plants.height, 1))
    beyond = [plants.light.max(), plot.values(plot.lines[-1])[0].max()]
    assert plot.has_line(span(plants.light), line(span(plants.light)))
    assert beyond[1] > 1.2 * beyond[0] and plot.has_line(beyond, line(beyond))


def test_each_groups_line_is_solid_over_its_own_rows_only(draw, plants):
    plants["light"] += 10 * (plants.soil == "sand")
    (plot,) = draw("extrapolation", plants, "height ~ light * soil")
    for _, rows in plants.groupby("soil"):
        line = np.poly1d(np.polyfit(rows.light, rows.height, 1))
        assert plot.has_line(span(rows.light), line(span(rows.light)))


@pytest.mark.parametrize("name", ["t_curve", "f_curve"])
def test_the_shaded_share_of_a_curve_is_the_p_value(draw, plants, name):
    plants["height"] += 0.1 * plants.water
    (plot,) = draw(name, plants, "height ~ water")
    fit = smf.ols("height ~ water", plants).fit()
    value, density = (fit.tvalues.water, stats.t(58).pdf) if name == "t_curve" else (fit.fvalue, stats.f(1, 58).pdf)
    # The axis of density has no numbers, so the curve's own height gives its scale.
    (curve,), ((_, zero),) = plot.lines, plot.markers
    x = (curve[:, 0] - plot.x[0]) / plot.x[1]
    x = np.linspace(round(x.min(), 2), x.max(), 2000)
    plot.y = np.poly1d([(curve[:, 1].min() - zero) / density(x).max(), zero])
    assert plot.has_line(x, density(x))
    assert plot.has_points(value, 0, among=plot.markers)
    tail = np.linspace(abs(value), x.max(), 200)
    assert len(plot.areas) == (2 if name == "t_curve" else 1)
    assert all(plot.has_band(side * tail, 0, density(tail)) for side in (1, -1)[: len(plot.areas)])


def test_one_plot_of_the_lineup_has_the_real_residuals(draw, plants):
    residuals = np.sort(smf.ols("height ~ light", plants).fit().resid)
    heights = [np.sort([-y for _, y in plot.dots]) for plot in draw("lineup", plants, "height ~ light")]
    assert len(heights) > 5
    assert sum(np.corrcoef(residuals, some)[0, 1] > 0.9999 for some in heights) == 1


@pytest.mark.parametrize("n", [30, 6000], ids=["dots", "shading"])
def test_a_png_is_dark_where_the_rows_are(draw, tmp_path, n):
    corners = np.array([(0, 0), (10, 10), (0, 7), (10, 3)])
    rows = np.resize(corners, (n, 2)) + np.random.default_rng(1).normal(0, 0.02, (n, 2))
    (plot,) = draw("data", pd.DataFrame(rows, columns=["x", "y"]), "y ~ x", png=True)
    image = imread(next((tmp_path / "png").glob("*.png")))[..., :3].mean(axis=2)

    def brightness(x, y):
        across, down = np.rint(plot.place(x, y) * image.shape[1] / plot.size[0]).astype(int).T
        return image[down, across]

    assert brightness(*corners.T).max() < 0.6
    assert brightness([0, 10, 5], [10, 0, 8]).min() > 0.85


@pytest.mark.parametrize(("right_side", "name"), [("g * k", "main"), ("x + g", "main"), ("g + k + x", "predictions")])
def test_an_interval_that_passes_the_edge_of_a_root_is_drawn_from_zero(draw, right_side, name):
    g, k, x = np.tile([0, 1], 8), np.repeat([0, 1], 8), np.tile([1, 1, 3, 3, 3, 1, 1, 1], 2)
    root = 0.3 + 4 * g + np.tile([-0.3, 2, -0.3, -2, 0.9, 1, -0.3, -1], 2)
    data = pd.DataFrame({"y": root**2, "g": np.array(["a", "b"])[g], "k": np.array(["p", "q"])[k], "x": x})
    # At the first levels and x = 1, which is both its minimum and its median.
    at = predicted(smf.ols(f"np.sqrt(y) ~ {right_side}", data).fit(), g=["a"], k="p", x=1).iloc[0]
    assert at.mean_ci_lower < 0

    plot = draw(name, data, f"sqrt(y) ~ {right_side}")[0]
    heights = plot.values((plot.areas or plot.lines)[0])[1]
    assert heights[0] == pytest.approx(0, abs=0.05)
    assert np.isclose(heights, at.mean_ci_upper**2, atol=0.05).any()
