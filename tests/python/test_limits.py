"""Each limit of `docs/limits.md` is refused by name."""

import os
import zipfile

import pytest

import thew


def test_too_many_characters():
    scene = thew.Scene()
    for i in range(1000):
        scene.add_character(f"c{i}", position=(i, 0))
    with pytest.raises(ValueError, match="at most 1000 characters"):
        scene.add_character("extra")


def test_too_many_plates():
    plate = thew.Armour("helmet").plates[0]
    with pytest.raises(ValueError, match=r"at most \d+ plates"):
        thew.Armour("helmet", plates=[plate | {"name": f"p{i}"} for i in range(1000)])


def test_too_long_a_run_and_too_many_rollouts(sim):
    with pytest.raises(ValueError, match=r"duration must be from 0 to 1e\+07"):
        sim.run(1e8)
    with pytest.raises(ValueError, match="over 4 GB"):
        sim.rollouts("ada", [thew.Move()] * 1000, duration=1000)


def test_a_file_that_is_too_large_too_deep_or_endless(tmp_path):
    path = tmp_path / "scene.toml"
    with path.open("wb") as file:
        file.truncate(2**26)
    with pytest.raises(ValueError, match=r"scene.toml: .* at most 32 MiB"):
        thew.Scenario(path)
    path.write_text("duration = " + "[" * 100_000)
    with pytest.raises(ValueError, match=r"scene\.toml: not valid TOML"):
        thew.Scenario(path)
    path.unlink()
    os.mkfifo(path)
    for read in (thew.Scenario, thew.load):
        with pytest.raises(ValueError, match="not an ordinary file"):
            read(path)


def test_a_model_that_is_nested_too_deeply():
    deep = '<body><geom size="1"/>' * 20_000 + "</body>" * 20_000
    with pytest.raises(ValueError, match="nest"):
        thew.Scene().attach("deep", f"<mujoco><worldbody>{deep}</worldbody></mujoco>")


@pytest.mark.parametrize(
    ("method", "blocks", "cause"),
    [(zipfile.ZIP_DEFLATED, 257, "would unpack to"), (zipfile.ZIP_BZIP2, 1, "packed by a method")],
)
def test_a_run_that_unpacks_to_an_absurd_size(tmp_path, method, blocks, cause):
    with (
        zipfile.ZipFile(tmp_path / "bomb.thew", "w", method, compresslevel=1) as archive,
        archive.open("manifest.json", "w") as member,
    ):
        for _ in range(blocks):
            member.write(b" " * 2**20)
    with pytest.raises(ValueError, match=f"bomb.thew: .*{cause}"):
        thew.load(tmp_path / "bomb.thew")
