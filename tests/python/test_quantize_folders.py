"""A model folder in, a whole folder out, and no file lost on the way."""

import json
import resource

import pytest
from tensor_files import contents, load, save, weights

COMPANIONS = {
    "config.json": b'{\r\n "model_type": "mamba2", "time_step_limit": [0.0, Infinity]\r\n}\r\n',
    "tokenizer.model": b"\x00\xff",
    "empty.txt": b"",
    "1_Pooling/config.json": b"{}",
    "value_head.safetensors": b"no copy of the weights",
    "optimizer_config.json": b"{}",
    "2_Dense/model.safetensors": b"a module's own weights",
}
COPIES = ["checkpoint-5/scheduler.pt", "consolidated.safetensors", "onnx/model.onnx", "pytorch_model.bin"]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def write_shards(folder, count, index="model.safetensors.index.json"):
    folder.mkdir(exist_ok=True)
    homes = {f"layers.{i}.w": f"model-{i + 1:05}-of-{count:05}.safetensors" for i in range(count)}
    x = weights(4, 8)
    for name, shard in homes.items():
        save(folder / shard, {name: x})
    (folder / index).write_text(json.dumps({"weight_map": homes}))


@pytest.fixture
def run(quantkern, tmp_path):
    write(tmp_path / "model", COMPANIONS | dict.fromkeys([*COPIES, ".git/config"], b"x"))
    save(tmp_path / "model/model.safetensors", {"a": weights(4, 8), "b": weights(4, 8)})
    return lambda line, status=0, **options: quantkern(*line.split(), status=status, cwd=tmp_path, **options)


@pytest.mark.parametrize("output", ["q", "q-1.5/", "model/q"])
def test_the_whole_folder_comes_back(run, tmp_path, output):
    for _ in range(2):
        assert json.loads(run(f"quantize model -o {output} --json").stdout)["left_out"] == [
            name.split("/")[0] for name in COPIES
        ]
    assert load(tmp_path / output / "model.safetensors")["a"].dtype == "int8"
    run(f"dequantize {output} -o back")
    back = contents(tmp_path / "back")
    assert back.pop("model.safetensors")
    assert back == COMPANIONS


def test_the_config_of_codes_names_no_method_so_that_transformers_refuses_it(run, tmp_path):
    run("quantize model -o q")
    config = json.loads((tmp_path / "q/config.json").read_text())
    assert list(config.pop("quantization_config")) == ["quantkern"]
    assert config == json.loads(COMPANIONS["config.json"])


@pytest.mark.parametrize("first", [False, True])
def test_the_config_comes_back_after_another_program_has_saved_it(run, tmp_path, first):
    run("quantize model -o q")
    config = json.loads((tmp_path / "q/config.json").read_text())
    config = {"quantization_config": None} | config if first else config
    (tmp_path / "q/config.json").write_text(json.dumps(config, indent=4), newline="\r\n")
    write(tmp_path / "other", {"config.json": (tmp_path / "q/config.json").read_bytes()})
    assert "misread" in run("dequantize q -o other/model.safetensors", status=2).stderr
    run("dequantize q -o back")
    assert json.loads((tmp_path / "back/config.json").read_text()) == json.loads(COMPANIONS["config.json"])


def test_an_adapter_is_refused(run, tmp_path):
    write(tmp_path / "lora", {"adapter_config.json": b"{}"})
    (tmp_path / "model/model.safetensors").rename(tmp_path / "lora/adapter_model.safetensors")
    assert "merge it" in run("quantize lora -o q", status=2).stderr


def test_an_index_takes_along_only_the_files_of_a_model(run, tmp_path):
    write_shards(tmp_path / "downloads", 1)
    write(tmp_path / "downloads", {"diary.txt": b"private", "photos/a.jpg": b"private"})
    run("quantize downloads/model.safetensors.index.json -o q")
    assert set(contents(tmp_path / "q")) == {
        "model.safetensors.index.json",
        "model-00001-of-00001.safetensors",
    }


def test_an_index_of_a_variant_keeps_its_name(run, tmp_path):
    index = "diffusion_pytorch_model.safetensors.index.fp16.json"
    write_shards(tmp_path / "unet", 1, index)
    run("quantize unet -o q")
    assert set(contents(tmp_path / "q")) == {index, "diffusion_pytorch_model.fp16-00001-of-00001.safetensors"}


def test_the_shards_of_a_replaced_index_go_with_it(run, tmp_path):
    for count in [3, 2]:
        write_shards(tmp_path / f"in{count}", count)
        run(f"quantize in{count} -o q")
        write(tmp_path / "q", {"notes.txt": b"mine"})
    assert set(contents(tmp_path / "q")) == {*contents(tmp_path / "in2"), "notes.txt"}


@pytest.mark.parametrize(
    ("line", "present", "cause"),
    [
        ("model -o model", {}, "--force"),
        ("model -o ./model/../model/", {}, "--force"),
        ("model -o model/model.safetensors", {}, "--force"),
        ("shards -o shards/model-00002-of-00002.safetensors", {}, "--force"),
        ("model -o t.safetensors --scale t.safetensors", {}, "--force"),
        ("model -o q", {"q/config.json": b"another program's"}, "q/config.json would be replaced"),
        ("model -o q", {"q/chat_template.jinja": b"old", "q/model.safetensors": b"old"}, "another model"),
        ("model -o q/model.safetensors", {"q/config.json": b"{}"}, "misread"),
        ("shards -o shards/model.safetensors", {"shards/config.json": b"{}"}, "misread"),
        ("model/model.safetensors -o q/", {}, "name the model's folder"),
        ("model -o q", {"q/model.safetensors.index.json": b"{}"}, "would be mistaken"),
        ("shards -o q", {"q/model.safetensors": b"old"}, "would be mistaken"),
        ("shards -o q", {"q/model-00003-of-00003.safetensors": b"unlisted"}, "would be mistaken"),
        ("model -o q", {"model/config.json": b'{"model_type": '}, "model/config.json: "),
        ("x -o q", {"x/pytorch_model.bin": b""}, "holds no .safetensors file"),
        ("x -o q", {"x/a.safetensors": b"", "x/b.safetensors": b""}, "name one of them"),
        ("x -o q", {"x/model-00001-of-00002.safetensors": b""}, "no index"),
    ],
)
def test_refusals_harm_nothing(run, tmp_path, line, present, cause):
    write_shards(tmp_path / "shards", 2)
    save(tmp_path / "t.safetensors", {"scale": abs(weights(1))})
    write(tmp_path, present)
    before = contents(tmp_path)
    assert cause in run(f"quantize {line}", status=2).stderr
    assert contents(tmp_path) == before


def test_a_failure_leaves_no_folder(run, tmp_path):
    save(tmp_path / "model/model.safetensors", {"a": weights(4, 8) * float("nan")})
    run("quantize model -o q", status=2)
    assert not (tmp_path / "q").exists()


def test_more_shards_than_open_files(run, tmp_path):
    write_shards(tmp_path / "many", 150)
    for line in ["quantize many -o q", "dequantize q -o back"]:
        run(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert set(contents(tmp_path / "back")) == set(contents(tmp_path / "many"))
