"""A JPEG whose Huffman table overflows stb_image's is refused before the decoder sees it."""
from pathlib import Path

import pytest

from harness import noise, run, run_json, save


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("find", [bytes.index, bytes.rindex])
def test_a_table_with_too_many_codes(progressive, find):
    path = Path(save("a.jpg", noise(40, 30), progressive=progressive))
    run("diff", path, path, expect=0)
    data = path.read_bytes()
    counts = find(data, b"\xff\xc4") + 5
    path.write_bytes(data[:counts] + b"\xff" * 16 + data[counts + 16:])
    assert "Huffman table is too large" in run_json("diff", path, path, expect=2)["error"]


def test_headers_without_a_scan():
    path = Path(save("a.jpg", noise(40, 30)))
    data = path.read_bytes()
    path.write_bytes(data[:data.index(b"\xff\xda")] + b"\xff\xd9")
    assert "no image data" in run_json("diff", path, path, expect=2)["error"]
