"""What a workflow gives a card to say of its writes."""

from checkouts import claude, loop_of


def test_a_workflow_says_what_its_writes_are_and_whether_there_may_be_more():
    keys = {"permissions": {"issues": "write"}}
    plain = claude(prompt="Sort it.", github_token="${{ github.token }}")
    labels = {"run": "gh issue edit 1 --add-label bug", "env": {"GH_TOKEN": "${{ github.token }}"}}
    read = loop_of(plain, labels, **keys)
    assert [link.does for link in read.links if link.does] == [("labels",)]
    assert not read.may_write_more
    assert loop_of(claude(prompt="Sort it.", plugins="extra@market"), **keys).may_write_more
