from metagauge.sources.atlas import read_atlas, read_author_auroc2

HEADER = "item_id,subject,domain,answer,correct_answer,is_correct,confidence,model\n"


def test_each_model_has_the_authors_number_of_trials_in_each_domain(sources):
    trials, author = read_atlas(sources / "atlas"), read_author_auroc2(sources / "atlas")
    assert len(trials) == 47_151
    assert dict(trials.groupby(["model", "domain"]).size()) == dict(
        author.set_index(["model", "domain"])["n"]
    )


def test_duplicates_can_be_traced_to_their_file(sources):
    released = read_atlas(sources / "atlas", duplicates=True)
    again = released[released["duplicate"]]
    assert (len(released), len(again)) == (47_749, 598)
    assert (set(again["model"]), again["file"].nunique()) == ({"GLM-5"}, 1)


def test_unreadable_replies_keep_a_status(tmp_path):
    (tmp_path / "data" / "raw").mkdir(parents=True)
    rows = ["0,s,d,A,A,True,0,m", "1,s,d,X,A,False,50,m", "2,s,d,B,A,False,,m"]
    (tmp_path / "data/raw/a.csv").write_text(HEADER + "\n".join([*rows, "3,s,d,A,A,True,120,m"]))
    trials = read_atlas(tmp_path)
    assert list(trials["status"]) == ["ok", "unparsed", "unparsed", "out_of_range"]
    assert list(trials["confidence"].fillna(-1)) == [0, 50, -1, -1]
