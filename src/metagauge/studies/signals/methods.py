"""What `methods.md` says of the study."""

from metagauge.core.study_methods import StudyMethods
from metagauge.core.wording import listed
from metagauge.measures.cross_fitting import FOLDS
from metagauge.studies.signals.names import COMBINED, asked_signals, asked_wordings
from metagauge.studies.signals.settings import Settings

REFERENCES = """
@misc{kadavath2022,
  author = {Kadavath, Saurav and Conerly, Tom and Askell, Amanda and others},
  title = {Language Models (Mostly) Know What They Know},
  howpublished = {arXiv:2207.05221},
  year = {2022},
  url = {https://arxiv.org/abs/2207.05221}
}

@article{farquhar2024,
  author = {Farquhar, Sebastian and Kossen, Jannik and Kuhn, Lorenz and Gal, Yarin},
  title = {Detecting hallucinations in large language models using semantic entropy},
  journal = {Nature},
  volume = {630},
  pages = {625--630},
  year = {2024},
  doi = {10.1038/s41586-024-07421-0}
}

@article{dimitriadis2021,
  author = {Dimitriadis, Timo and Gneiting, Tilmann and Jordan, Alexander I.},
  title = {Stable reliability diagrams for probabilistic classifiers},
  journal = {Proceedings of the National Academy of Sciences},
  volume = {118},
  number = {8},
  year = {2021},
  doi = {10.1073/pnas.2016191118}
}

@inproceedings{blasiok2024,
  author = {B{\\l}asiok, Jaros{\\l}aw and Nakkiran, Preetum},
  title = {Smooth {ECE}: Principled Reliability Diagrams via Kernel Smoothing},
  booktitle = {International Conference on Learning Representations},
  year = {2024},
  url = {https://arxiv.org/abs/2309.12236}
}
"""
_SIGNALS = {
    "stated": "Stated confidence is the number that the model gave when asked.",
    "token": "Token probability is the product of the probabilities of the answer's own tokens.",
    "agreement": (
        "Agreement is the share of {samples} further samples that gave the graded answer. They were"
        " asked the question alone, at the model's `sample_temperature` where one is listed, and"
        " otherwise at its usual temperature, or at 1 in place of greedy decoding. A sample that"
        " gave no readable answer counts as disagreeing, and one that was cut off was left out."
    ),
    "entropy": (
        "Entropy is that of the samples' groups of equal answers [@farquhar2024]. A sample with no"
        " answer is a group of its own."
    ),
    "p_true": (
        "P(True) is the probability of the reply True, when the model was asked in a follow-up turn"
        " whether its answer was correct [@kadavath2022]. Where a provider gave only the chosen"
        " word's probability, that of True was taken as one minus that of False."
    ),
    COMBINED: (
        "The combination is a logistic regression on the signals' normal scores, with a light ridge"
        " penalty and no weight below half a standard error. It was cross-fitted in {folds} folds"
        " that keep related items together, and ranks the answers without the folds' intercepts."
        " In it, a missing signal counts as a middling one."
    ),
}
_DEPARTURES = {
    "entropy": (
        "Samples were grouped by the grading rules, and not by a model's judgment of entailment as"
        " in @farquhar2024. Two wordings of one free-text answer may therefore fall in two groups."
    ),
    "p_true": (
        "The request for P(True) is in our own words, and shows the model only its own answer:"
        " no worked examples, no other samples, and not the confidence that it stated."
    ),
}
_MEASURES = (
    "Risk-coverage measures give tied answers their mean correctness. The Brier score was split"
    " by isotonic regression [@dimitriadis2021], and the smooth ECE follows @blasiok2024."
    f" Recalibrations were cross-fitted in {FOLDS} folds."
)
_TESTS = (
    "Every pair of signals was compared by AUROC2 on the answers that have both, with Holm's"
    " correction over the pairs. The best signal's lead counts as shown only if each of its"
    " corrected p-values is below 0.05. Agreement and entropy did not have to beat each other, and"
    " the combination counted as best only if it beat the best single signal."
)
_MODELS = (
    "Where models shared questions, each was compared with the baseline in accuracy, AUROC2, AURC,"
    " ECE and Brier score, with Holm's correction over every model, signal and measure. Differences"
    " in AURC have a paired bootstrap test in place of a permutation test."
)


def methods(settings: Settings) -> StudyMethods:
    names, (main, *others) = asked_signals(settings.methods), asked_wordings(settings)
    design = [
        "A model answered each item, and every signal of confidence refers to that graded answer.",
        *(_SIGNALS[name].format(samples=settings.samples, folds=FOLDS) for name in names),
    ]
    if others:
        design.append(
            f"The confidence was asked for in the wording `{main}`, which the tables show, and"
            f" also in {listed(f'`{name}`' for name in others)}."
        )
    analysis = filter(None, (_MEASURES, _TESTS * (len(names) > 1), _MODELS))
    text = f"{' '.join(design)}\n\n{' '.join(analysis)}"
    cited = (e for e in REFERENCES.strip().split("\n\n") if f"@{_key(e)}" in text)
    return StudyMethods(
        design=text,
        departures=[_DEPARTURES[name] for name in names if name in _DEPARTURES],
        references="\n\n".join(cited),
    )


def _key(entry: str) -> str:
    return entry[entry.index("{") + 1 : entry.index(",")]
