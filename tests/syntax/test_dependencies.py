import pytest

from octport.syntax import find_required_files


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"main": "b(); a();", "a": "c", "b": "@c; main", "c": "", "d": ""}, "c a b main"),
        ({"main": "a = 1; a(1) % b\ndisp('b')", "a": "", "b": ""}, "main"),
        ({"main": "function main\n a\nfunction a", "a": ""}, "main"),
        ({"main": "a('b')", "a": "function a(f)\n feval(f)", "b": ""}, "a b main"),
        ({"main": "a", "private/a": "b", "b": ""}, "b a main"),
        ({"main": "a", "a": "b((", "b": ""}, "b a main"),
    ],
)
def test_required_files_list_callees_before_callers(tmp_path, files, expected):
    directory = tmp_path / "week [1]"
    (directory / "private").mkdir(parents=True)
    for name, text in files.items():
        (directory / f"{name}.m").write_text(text)
    assert [path.stem for path in find_required_files(directory / "main.m")] == expected.split()
