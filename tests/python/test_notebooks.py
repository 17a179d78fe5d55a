import base64
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import thew
from thew._model.parameters import PARAMETERS

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


@pytest.mark.usefixtures("unpainted")
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_a_plot_and_a_video(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "clear its outputs"
    client = NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    # To mimic a widget the client writes to the socket that it waits on, and can miss the reply.
    client.comm_open_handlers["jupyter.widget"] = lambda _: None
    client.execute()
    # A widget catches what its function raises, and then shows it here.
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output["output_type"] == "error"]
    shown = [output.get("data", {}) for output in outputs]
    assert any("image/png" in data for data in shown)
    film = re.search(r'base64,([^"]+)"></video>', "".join(d.get("text/html", "") for d in shown))
    assert base64.b64decode(film[1])[4:8] == b"ftyp"


def test_a_users_text_stays_text_in_a_cell():
    scene = thew.Scene()
    scene.add_character("<b>&", position=(0, 0, 0.1))
    sim = thew.Simulation(scene)
    sim["<b>&"].intend(thew.Limp())
    html = sim.run(1.5, rate=10)._repr_html_()
    assert "<b>" not in html
    assert "&lt;b&gt;&amp;" in html
    assert ">down at (" in html


def test_a_cell_says_who_has_gone(sim):
    run = sim.run(0.2, lambda sim: sim.time == 0.1 and sim.remove("ada"))
    assert ">gone<" in run._repr_html_()
    assert "nan" not in run._repr_html_()


@pytest.mark.parametrize("kind", [thew.Controller, thew.Build, thew.Surface])
def test_a_cell_and_the_sliders_draw_on_the_declaration(kind):
    preset = kind()
    html, sliders = preset._repr_html_(), preset.sliders()
    assert list(kind.fields()) == list(PARAMETERS[kind._kind])
    public = {name: field for name, field in kind.fields().items() if field.public}
    assert list(sliders) == list(public)
    for name, field in public.items():
        assert f">{name}<" in html
        assert sliders[name].value == pytest.approx(getattr(preset, name))
        for end, past in [(field.lowest, 1e-12), (field.highest, 1e12)]:
            sliders[name].value = past if end else -1
            assert sliders[name].value == pytest.approx(end) or end < 0
            assert field.lowest <= sliders[name].value <= field.highest
