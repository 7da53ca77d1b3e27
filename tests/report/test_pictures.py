from matplotlib.image import imsave

from metagauge.report.page.pictures import read_picture


def test_a_figure_that_continues_is_embedded_whole(tmp_path):
    (tmp_path / "tall.txt").write_text("A caption.")
    for name, rows in (("tall", 145), ("tall-2", 29), ("tall_too", 1)):
        imsave(tmp_path / f"{name}.png", [[0.0] * 145] * rows)
    assert [image.height for image in read_picture(tmp_path, "tall").images] == [100, 20]
