import json

import pytest
from pytest import approx

from overhand import UserError
from overhand.recording.importing import ImportOptions
from overhand_nodes.glove.quaternions import to_angles
from overhand_nodes.importers.glove_csv import open_source

CLEAN = "t_s,x_mm,y_mm,z_mm\n0.00,0,0,0\n0.02,-96.5,147.125,-1200.5\n"


def read(folder, text, encoding="utf-8"):
    (folder / "log.CSV").write_bytes(text.encode(encoding))
    return list(open_source(folder / "log.CSV", ImportOptions()).readings)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("sep=;\nMěření;;;\n\n" + CLEAN.replace(",", ";").replace(".", ",") + ";;;\n", "cp1250"),
        ('"Z (mm)", note, X_MM, y mm, t_s\r0,,0,0,0\r"−1,200.5","a, b",-96.5,147.125,2E-2\r', "utf-8"),
        ('t_s,x_mm,y_mm,z_mm,\ns,mm,mm,mm,\n0,,,,\n"0,02","-96,5","147,125","-1.200,5",\n', "utf-8"),
    ],
)
def test_however_it_was_saved(tmp_path, text, encoding):
    first, second = read(tmp_path, text, encoding)
    assert not first.message.tracked
    assert (second.time_ns, second.message.position_mm) == (20_000_000, (-96.5, 147.125, -1200.5))


def test_optional_columns(tmp_path):
    rows = "t_s,x_mm,y_mm,z_mm,roll_deg,index,buttons\n0,1,2,-3,40,50,A\n1,1,2,-3,,,ab\n"
    first, second = (reading.message for reading in read(tmp_path, rows))
    assert to_angles(first.orientation) == approx((0, 0, 40))
    assert (second.bends, first.pressed, second.pressed) == ((0, 50, 0, 0, 0), ["a"], ["b"])


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("t_s,x_mm,y_mm,z_cm\n0,1,2,3", "no column z_mm"),
        ("t_s,x_mm,x_mm,y_mm,z_mm\n0,1,2,3,4", "two columns called x_mm"),
        (CLEAN + "0.01,1,2,3", ":4: t_s is 0.01, before 0.02"),
        (CLEAN + "1,far,2,3", ":4: x_mm is 'far'"),
        (CLEAN + "1,5,1,2,3", ":4: there are more cells"),
        ("t_s;x_mm;y_mm;z_mm\n0;1,234;2;3", "thousands or a fraction"),
        ("t_s,x_mm,y_mm,z_mm\n0,1,2,\n", "no row with a position"),
        ("t_s,x_mm,y_mm,z_mm,ring\n0,1,2,3,99", "from 0 to 63"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(tmp_path, text, complaint):
    with pytest.raises(UserError, match=complaint):
        read(tmp_path, text)


def test_an_imported_log_goes_through_the_filter(overhand, tmp_path):
    (tmp_path / "log.csv").write_text(CLEAN)
    overhand("import", "log.csv", "-o", "raw.mcap")
    overhand("rerun", "raw.mcap", "--graph", "glove", "--only", "filter", "-o", "out.mcap")
    line = json.loads(overhand("dump", "out.mcap", "--topic", "glove").stdout.splitlines()[-1])
    assert (line["origin_ns"], line["data"]["position_mm"]) == (20_000_000, [-96.5, 147.125, -1200.5])
