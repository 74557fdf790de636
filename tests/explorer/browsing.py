"""What the explorer's tests ask of a page."""

import re

from support import SAMPLES

MEDIUM = SAMPLES / "medium.looparch.yaml"
LARGE = SAMPLES / "large.looparch.yaml"
COMPANY = SAMPLES / "company/northwind.looparch.yaml"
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
    return [round(float(number), 2) for number in re.findall(r"-?[\d.]+", style)]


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
