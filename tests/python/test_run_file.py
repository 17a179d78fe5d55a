import io
import json
import pickle
import shutil
import zipfile

import mujoco
import numpy as np
import pytest

import thew

NAME = 'Zoë <&"$x$"> 👩\u200d🔬'


@pytest.fixture(scope="module")
def run():
    """It starts in mid-push, spans two chunks and takes every kind of input."""
    scene = thew.Scene(thew.Surface("wood", friction=0.8), slope=0.02, seed=7)
    scene.add_character(NAME, thew.Build(height=1.62, mass=58, joints={"knee_l": {"damping": 1}}))
    sim = thew.Simulation(scene)
    zoe = sim[NAME]
    zoe.push("spine_upper", (150, 0, 0), 0.2, at=0.4)
    sim.run(0.5)
    script = {
        1.0: lambda: zoe.intend(thew.Move(0.8), thew.Look((5, 5, 1))),
        2.5: lambda: zoe.set_gains(arm_swing=0.5),
        3.0: lambda: zoe.set_strength("elbow_l", 0.5),
        4.0: lambda: zoe.push("head", (0, 30, 0)),
        9.0: lambda: zoe.release(),
        11.0: lambda: zoe.excite(np.full(84, 0.1)),
        11.5: lambda: zoe.excite(None),
    }
    return sim.run(11, until=lambda sim: script.get(sim.time, lambda: None)(), rate=30)


@pytest.fixture(scope="module")
def saved(run, tmp_path_factory):
    run.save(path := tmp_path_factory.mktemp("saved") / "é.thew")
    return path


@pytest.fixture
def path(saved, tmp_path):
    return shutil.copy(saved, tmp_path / saved.name)


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in members.items():
            if data is not None:
                archive.writestr(member, data)


def edit_json(path, name, edit):
    def change(data):
        document = json.loads(data)
        edit(document)
        return json.dumps(document)

    rewrite(path, name, change)


def test_a_run_comes_back_whole(run, path):
    for loaded in (thew.load(path), pickle.loads(pickle.dumps(thew.load(path)))):
        np.testing.assert_array_equal(loaded.time, run.time)
        for channel in run[NAME]._channel_names():
            np.testing.assert_array_equal(
                getattr(loaded[NAME], channel), getattr(run[NAME], channel)
            )
        assert loaded.events == run.events
        assert loaded.scene == run.scene
    assert thew.load(path).verify()


def test_a_loaded_run_can_be_saved_over_itself(run, path):
    loaded = thew.load(path)
    loaded.save(path)
    np.testing.assert_array_equal(loaded[NAME].q, run[NAME].q)
    np.testing.assert_array_equal(thew.load(path)[NAME].q, run[NAME].q)


def test_numpy_and_mujoco_open_it_without_thew(run, path):
    with np.load(path, allow_pickle=False) as archive:
        chunks = range(len(json.loads(archive["manifest.json"])["chunks"]))
        com = np.concatenate([archive[f"frames/{NAME}/com/{chunk}"] for chunk in chunks])
        model = mujoco.MjModel.from_xml_string(archive["models/0.xml"].decode())
    assert len(chunks) == 2
    np.testing.assert_array_equal(com, run[NAME].com)
    assert model.body(f"{NAME}/head").mass[0] > 3


@pytest.mark.parametrize("time", [0.5, 1.0, 2.5, 4.1, 11.5])
def test_any_moment_continues_to_the_same_frames(run, path, time):
    loaded = thew.load(path)
    sim = thew.Simulation(loaded.scene)
    sim.restore(loaded.snapshot(time))
    frame = round((time - 0.5) * 30)
    np.testing.assert_array_equal(sim[NAME].q, run[NAME].q[frame])
    if time < 11.5:
        sim.run(0.2)
        np.testing.assert_array_equal(sim[NAME].q, run[NAME].q[frame + 6])


def test_verify_finds_a_changed_input(path):
    edit_json(path, "inputs.json", lambda inputs: inputs[3].update(force=[0, 30.0001, 0]))
    verification = thew.load(path).verify()
    assert verification.reproduces is False
    assert "the state at 4.5 s" in str(verification)


def test_verify_finds_a_changed_frame(path):
    def nudge(data):
        stream = io.BytesIO()
        np.save(stream, np.load(io.BytesIO(data)) + 1e-9)
        return stream.getvalue()

    rewrite(path, f"frames/{NAME}/com/1.npy", nudge)
    assert "the recorded com" in str(thew.load(path).verify())


def test_verify_finds_a_hidden_force(sim):
    sim._stage.native.inject_hidden_wrench(0, [0, 0, 0, 0, 0, 5])
    verification = sim.run(0.5).verify()
    assert not verification
    assert verification.audits["ada"].force == pytest.approx(5 / (75 * 9.81))
    assert "FAIL" in str(verification)


def test_a_run_from_another_build_opens_and_continues_but_is_not_verified(run, path):
    edit_json(path, "manifest.json", lambda m: m["made_by"].update(fingerprint="x", mujoco="9.9"))
    loaded = thew.load(path)
    verification = loaded.verify()
    assert verification.reproduces is None
    assert "Cannot verify" in str(verification)
    assert "MuJoCo 9.9" in str(verification)
    sim = thew.Simulation(loaded.scene)
    sim.restore(loaded.snapshot(5.5))
    np.testing.assert_array_equal(sim[NAME].q, run[NAME].q[150])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda p: p.write_bytes(p.read_bytes()[:5000]), "cut short"),
        (lambda p: p.write_text("hello"), "not a Thew run"),
        (lambda p: rewrite(p, "manifest.json", lambda _: None), "not a Thew run"),
        (lambda p: edit_json(p, "manifest.json", lambda m: m.update(version=2)), "newer Thew"),
        (lambda p: edit_json(p, "manifest.json", lambda m: m.pop("chunks")), "damaged at manifest"),
        (lambda p: edit_json(p, "manifest.json", lambda m: m.update(chunks=[10**12])), "damaged"),
        (
            lambda p: edit_json(
                p, "manifest.json", lambda m: m["characters"][NAME].update(segment_names=[1])
            ),
            "segment_names must be names",
        ),
        (lambda p: rewrite(p, "time/1.npy", lambda _: None), "damaged at time/1.npy"),
        (lambda p: rewrite(p, "time/0.npy", lambda data: data[:-8]), "damaged at time/0.npy"),
        (lambda p: rewrite(p, "scene.json", lambda _: "{"), "damaged at scene.json"),
        (
            lambda p: edit_json(p, "inputs.json", lambda i: i[0].pop("action")),
            "damaged at its inputs",
        ),
        (lambda p: rewrite(p, "layouts/0.json", lambda _: "{}"), "its snapshots"),
    ],
)
def test_a_damaged_file_is_refused_by_name(path, damage, message):
    damage(path)
    with pytest.raises(ValueError, match=f"é.thew: .*{message}"):
        thew.load(path).verify()


def test_a_failed_save_leaves_the_old_file(run, path, monkeypatch):
    before = path.read_bytes()

    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(np.lib.format, "write_array", full_disk)
    with pytest.raises(OSError, match="No space"):
        run.save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.filterwarnings("ignore:Glyph")
def test_the_plot_shows_the_run(run, tmp_path):
    figure = run.plot(tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    np.testing.assert_array_equal(figure.axes[0].lines[0].get_xdata(), run[NAME].com[:, 0])
    assert len(run.plot().axes) == 7


def test_a_model_that_names_another_file_is_not_drawn(path, tmp_path):
    rewrite(
        path, "models/0.xml", lambda data: data.replace(b"<asset>", b'<include file="x"/><asset>')
    )
    with pytest.raises(ValueError, match="refers to something outside the model"):
        thew.load(path).video(tmp_path / "strip.png", fps=1, size=(32, 32))


def test_verify_finds_a_changed_model_or_description(path):
    edit_json(path, "manifest.json", lambda m: m["characters"][NAME].update(mass=1e9))
    assert "description of the characters differs" in str(thew.load(path).verify())
    rewrite(path, "models/0.xml", lambda data: data.replace(b'"capsule"', b'"cylinder"'))
    assert "its models/0.xml differs" in str(thew.load(path).verify())
