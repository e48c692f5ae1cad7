"""The README's commands run, the manual's links lead somewhere, and its generated parts are current."""

import re
import sys

import gguf_models
import pytest
from tensor_files import load, save, weights

FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
# How the README's blocks start. The first has this suite, and a command that test_builds.py runs.
OURSELVES, MODELS, DROP_IN, REGRESS = "./scripts/run", "build/quantkern quantize", "out=", "scripts/regress"


def blocks(page, language):
    return [text for kind, text in FENCED.findall(page.read_text()) if kind == language]


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Of each one within the project: its text, the file and the anchor."""
    for link in re.findall(r"\]\(([^)]+)\)", prose(page)):
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            yield link, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        link for link, to, anchor in links(page) if not to.exists() or (anchor and anchor not in anchors(to))
    ]


def test_a_broken_link_is_found(tmp_path):
    (tmp_path / "page.md").write_text(
        "# A `title`\n[a](#a-title) [b](#other) [c](gone.md) [d](page.md#a-title)"
    )
    assert broken_links(tmp_path / "page.md") == ["#other", "gone.md"]


def test_links_lead_somewhere(root):
    pages = [*root.glob("*.md"), *root.glob("docs/*.md")]
    assert [(page.name, link) for page in pages for link in broken_links(page)] == []


def test_the_readme_links_to_every_page(root):
    assert set(root.glob("docs/*")) <= {to for _, to, _ in links(root / "README.md")}


def test_the_command_reference_is_current(root, build):
    assert (root / "docs/commands.md").read_text() == (build / "packaging/manuals/commands.md").read_text()


@pytest.mark.parametrize("page", ["README.md", "docs/benchmarks.md"])
def test_the_pages_show_the_committed_card(quantkern, root, page):
    (card,) = blocks(root / page, "text")
    assert any(
        quantkern("score", "--from", path).stdout.startswith(card) for path in root.glob("results/*.json")
    )


@pytest.fixture
def readme(run, root, build, tmp_path):
    """Runs the README's block that starts so, in a folder that looks like the checkout."""
    for name, target in {"build": build, "scripts": root / "scripts", "examples": root / "examples"}.items():
        (tmp_path / name).symlink_to(target)

    def run_block(start, env=None):
        (block,) = (text for text in blocks(root / "README.md", "sh") if text.startswith(start))
        return run("sh", "-ec", block, cwd=tmp_path, env=env)

    return run_block


def test_no_block_of_the_readme_goes_untried(root):
    starts = (OURSELVES, MODELS, DROP_IN, REGRESS)
    assert [text for text in blocks(root / "README.md", "sh") if not text.startswith(starts)] == []


def test_the_readme_quantizes_models(readme, tmp_path):
    name = "model.layers.0.mlp.up_proj.weight"
    (tmp_path / "my-model").mkdir()
    save(tmp_path / "my-model/model.safetensors", {name: weights(64, 64), "lm_head.weight": weights(8, 64)})
    (tmp_path / "my-model/config.json").write_text('{"model_type": "llama"}')
    gguf_models.write_model(tmp_path / "f16.gguf", layers=2)
    readme(MODELS)
    assert f"{name}_scale" in load(tmp_path / "my-model-int8/model.safetensors")
    assert (tmp_path / "q4.gguf").stat().st_size < (tmp_path / "f16.gguf").stat().st_size / 2


def test_the_readme_drops_a_kernel_in_and_leaves_nothing(readme, tmp_path):
    (tmp_path / "temporary").mkdir()
    before = set(tmp_path.iterdir())
    assert readme(DROP_IN, {"TMPDIR": str(tmp_path / "temporary")}).endswith("-2 0 2 127\n")
    assert set(tmp_path.iterdir()) == before


def test_the_readme_calls_it_from_python(run, root, build):
    (program,) = blocks(root / "README.md", "python")
    assert run(sys.executable, "-c", program, env={"PYTHONPATH": str(build / "python")}) == "int8 (3, 64)\n"


@pytest.mark.release
def test_the_readme_compares_with_a_revision(readme, tmp_path):
    """It builds the library twice."""
    assert "0 with changed bits" in readme(REGRESS, {"QUANTKERN_REGRESS": str(tmp_path / "cache")})
