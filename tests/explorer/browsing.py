"""What the explorer's tests ask of a page."""

import re

from support import SAMPLES, write

MEDIUM = SAMPLES / "medium.looparch.yaml"
LARGE = SAMPLES / "large.looparch.yaml"
COMPANY = SAMPLES / "company/northwind.looparch.yaml"
WORKFLOW = """\
name: Review
on: issues
permissions: {issues: write}
jobs:
  work:
    runs-on: ubuntu-latest
    steps:
      - uses: anthropics/claude-code-action@v1
        with: {prompt: Label it., claude_args: '--allowedTools "Bash(gh issue edit:*)"'}
"""
# For each lit arrow, the cards that are nearest to its tail and to its head.
ARROWS = """() => [...document.querySelectorAll("#lit-lines > path")].map((path) => {
  const ends = [0, path.getTotalLength()].map((length) => {
    const { x, y } = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
    const away = (card) => {
      const { left, right, top, bottom } = card.querySelector("rect").getBoundingClientRect();
      return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    };
    const cards = [...document.querySelectorAll("g[data-loop], g[data-system]")];
    const [{ dataset }] = cards.sort((a, b) => away(a) - away(b));
    return dataset.loop ?? dataset.system;
  });
  return (getComputedStyle(path).markerEnd === "none" ? ends.reverse() : ends).join(" > ");
}).sort()"""
LIT = """() => {
  const veil = document.getElementById("veil"), toPicture = veil.getScreenCTM().inverse();
  const isLit = (group) => {
    const { left, top, height } = group.querySelector("rect").getBoundingClientRect();
    return !veil.isPointInFill(new DOMPoint(left + 2, top + height / 2).matrixTransform(toPicture));
  };
  const lit = (selector) =>
    [...document.querySelectorAll(selector)].filter(isLit).map(({ dataset }) => dataset);
  return [
    lit("g[data-loop], g[data-system], g[data-member]")
      .map((its) => its.loop ?? its.system ?? its.member).sort(),
    lit("g[data-badge]").length + document.getElementById("lit-lines").children.length,
  ];
}"""


def lit(page):
    """The ids of the cards that are not dimmed, and how many links are not."""
    return page.evaluate(LIT)


def camera(page):
    style = page.locator("#sheet").get_attribute("style")
    return [round(float(number), 2) for number in re.findall(r"-?[\d.]+(?:e-\d+)?", style)]


def choose(page, selector):
    page.locator(f"{selector} > rect").first.click(position={"x": 8, "y": 12})


def go(page, address):
    """As if it were typed after the `#`."""
    page.evaluate(
        "(hash) => new Promise((done) => { onhashchange = () => done(); location.hash = hash })", address
    )


def frame(page, selector):
    return page.locator(f"{selector} > rect").first.bounding_box()


def is_in_sight(page, selector):
    """Whether its middle is on the screen, with nothing over it."""
    return page.locator(selector).first.evaluate(
        """(element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


def save(content, name="demo.looparch.yaml"):
    """In one step, so that the preview never sees half of it."""
    write(content, "draft").replace(name)
