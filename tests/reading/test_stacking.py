"""--stack, for a file with a group in each column."""

import io

import pandas as pd
import pytest
from scipy import stats

from regreport import analyze
from regreport.errors import RegreportError

GROUPS = {"low": [4.5, 6, 5, 7, 8], "control": [3, 2, 4], "high": [9, 8, 12, 10]}
WIDE = pd.DataFrame({"block": list("abcde")} | {name: pd.Series(values) for name, values in GROUPS.items()})


@pytest.mark.parametrize("ending", ["frame", "csv", "xlsx", "parquet"])
def test_stacked_groups_give_the_one_way_anova(tmp_path, ending):
    path = tmp_path / f"wide.{ending}"
    if ending == "parquet":
        pytest.importorskip("pyarrow")
    writers = {"csv": WIDE.to_csv, "xlsx": WIDE.to_excel, "parquet": WIDE.to_parquet}
    if ending in writers:
        writers[ending](path, index=False)
    result = analyze(path if ending in writers else WIDE, "value ~ .", stack="control,LOW,high", predict="group=high")
    found = result.to_dict()
    assert [(group["level"], group["n"]) for group in found["groups"]] == [("control", 3), ("low", 5), ("high", 4)]
    assert found["rows"]["read"] == 12
    assert result.glance().p_value[0] == pytest.approx(stats.f_oneway(*GROUPS.values()).pvalue)
    assert "".join(result.augment().block) == "abcabcdeabcd"


def test_rows_are_numbered_down_each_column():
    result = analyze(WIDE, "value ~ group", stack=["control", "low"], exclude=4)
    assert result.augment().value.tolist() == [3, 2, 4, 6, 5, 7, 8]
    assert "“control” is rows 1 to 3, “low” is rows 4 to 8." in " ".join(str(result).split())


def test_groups_may_be_named_by_numbers_and_share_one_decimal_mark():
    result = analyze(io.StringIO("10\t20\n1,250\t2,5\n1,750\t3,5\n"), "value ~ group", stack=[10, 20])
    assert result.tidy().estimate.tolist() == pytest.approx([1.5, 1.5])


@pytest.mark.parametrize(
    ("stack", "message"),
    [
        ("a", "two or more different columns"),
        ("a,a", "two or more different columns"),
        ("a,z", "no column named 'z'. It is given to --stack"),
        ("a,c", "'c' is empty"),
        ("a,b", "'5x' in line 3, under 'b'"),
    ],
)
def test_refusals(stack, message):
    with pytest.raises(RegreportError, match=message):
        analyze(io.StringIO("a,b,c\n1,4,\n2,5x,\n3,7,\n9,2,\n"), "value ~ group", stack=stack)


def test_the_command_a_config_file_and_versions(command, folder):
    WIDE.to_csv("wide.csv", index=False)
    (folder / "lab.toml").write_text('stack = ["control", "low", "high"]')
    status, listing, _ = command("wide.csv", "--config", "lab.toml")
    assert status == 0
    assert '--formula "value ~ group" --stack "control,low,high"' in listing
    assert command("wide.csv", "--config", "lab.toml", "-f", "value ~ group", "--versions", 2, "-o", "w.md")[0] == 0
    handed_out = pd.read_csv("w-1.csv")
    assert len(handed_out) == 10
    assert all(value in GROUPS[group] for group, value in zip(handed_out.group, handed_out.value, strict=True))
