"""The Python API, and the wheel."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import Distribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from support import DEMO, ROOT, changed, load, write

import looparch_diagram as looparch


def test_the_public_names():
    assert all(hasattr(looparch, name) for name in looparch.__all__)
    assert not hasattr(looparch, "Press")


def test_load_raises_with_every_finding():
    with pytest.raises(looparch.LooparchError, match="jria") as raised:
        load(changed("[jira]", "[jria, nope]"))
    assert [finding.column for finding in raised.value.findings] == [11, 17]


def test_an_architecture_shows_as_a_picture_in_jupyter():
    assert load(DEMO)._repr_svg_() == looparch.render(write(DEMO))


def test_render_refuses_a_wrong_option():
    with pytest.raises(looparch.LooparchError, match="'light' or 'dark'"):
        looparch.render(load(DEMO), theme="blue")
    with pytest.raises(TypeError, match="colour"):
        looparch.render(load(DEMO), colour="blue")


def _lend_dependencies(package, site, lent):
    """Copies in from this environment just what the package declares, so that no index is needed."""
    for requirement in map(Requirement, package.requires or []):
        if requirement.name not in lent and (
            not requirement.marker or requirement.marker.evaluate({"extra": ""})
        ):
            lent.add(requirement.name)
            dependency = distribution(requirement.name)
            for top in {file.parts[0] for file in dependency.files} - {"..", "__pycache__"}:
                if not (site / top).exists():
                    (site / top).symlink_to(dependency.locate_file(top))
            _lend_dependencies(dependency, site, lent)


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_the_wheel_works_in_a_clean_environment(tmp_path):
    source, environment = tmp_path / "source", tmp_path / "environment"
    for folder in ("looparch_diagram", "templates"):
        shutil.copytree(ROOT / folder, source / folder)
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    venv.create(environment, with_pip=True)
    (wheel,) = (source / "dist").glob("*.whl")
    subprocess.run(
        [environment / "bin/pip", "install", "--no-index", "--no-deps", wheel],
        check=True,
        capture_output=True,
    )
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    _lend_dependencies(Distribution.at(next(site.glob("looparch_diagram-*.dist-info"))), site, set())
    shutil.rmtree(source)

    outputs = [f"acme.{suffix}" for suffix in ("svg", "png", "mmd", "dot", "json", "md", "html")]
    for arguments in (
        ["init", "acme"],
        ["lint", "--strict", "acme.looparch.yaml"],
        ["render", "acme.looparch.yaml", *(f"-o{name}" for name in outputs)],
    ):
        subprocess.run([environment / "bin/looparch", *arguments], check=True, env={"LOOPARCH_OFFLINE": "1"})
    assert all(Path(name).stat().st_size > 200 for name in outputs)
