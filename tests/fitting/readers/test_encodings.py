"""Text encodings."""

import pytest

from octport import OctportError

TEXT = "Größe\tPreis\r\n1.5\t3\r\n2.5\t7\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_byte_order_mark_determines_the_encoding(read_rows, encoding):
    content = f"\ufeff{TEXT}".encode(encoding)
    assert read_rows(content, target="Größe").tolist() == [[3, 1.5], [7, 2.5]]


def test_undecodable_header_is_fitted_with_a_note(run_fit, write_data_file):
    path = write_data_file(TEXT.encode("latin-1"))
    exit_status, text = run_fit(path)
    assert exit_status == 0
    assert "--encoding" in text
    exit_status, text = run_fit(path, "--encoding", "latin-1")
    assert "theta1 Größe" in text
    assert "--encoding" not in text


@pytest.mark.parametrize(
    "options", [{"target": "Größe"}, {"encoding": "utf-16"}, {"encoding": "base64"}]
)
def test_decoding_error_names_the_encoding_option(read_rows, options):
    with pytest.raises(OctportError, match="--encoding"):
        read_rows(TEXT.encode("latin-1"), **options)
