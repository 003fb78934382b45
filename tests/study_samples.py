"""A record of each kind of answers, seals and studies, with every field set, and their links."""

import samples as core
from samples import HEX, TIME
from svt.records import answers, claims, review, runs, seals, studies, tools


def samples():
    others = core.samples()

    def key_of(kind):
        return next(each.key for each in others if type(each) is kind)

    case, person, version = map(key_of, (claims.Case, review.Person, tools.Version))
    condition, study = answers.Condition(id="with-search"), studies.Study(id="search")
    pin = answers.ConditionPin(
        of=condition.key,
        subject="x",
        tools=("search",),
        files=(f"{HEX}  prompt.txt",),
        settings="{}",
        snapshot="x",
    )
    seal = seals.Seal(commitment=HEX, keeper=person)
    about = {"seal": seal.key, "time": TIME}
    sealed_run = seals.SealedRun(
        **about,
        version=version,
        options=("strict=on",),
        setups=(key_of(runs.Setup),),
        outcome="passed",
        output_hash=HEX,
    )
    plan = {
        "of": study.key,
        "hypothesis": "x",
        "direction": "greater",
        "treatment": pin.key,
        "treatment_options": ("strict=on",),
        "control": version,
        "control_options": ("strict=on",),
        "suite": key_of(claims.SuiteRevision),
        "repetitions": 3,
        "alpha": "0.025",
        "seed": 0,
        "draws": 10_000,
        "analysis": "1",
        "time": TIME,
    }
    registration = studies.Registration(**plan)
    later = {"parents": (registration.key,)}
    return [
        *others,
        *(condition, pin, pin.but(parents=(pin.key,)), seal, sealed_run),
        *(study, registration, registration.but(**later)),
        answer := answers.Answer(
            case=case,
            digest=HEX,
            confirmation=key_of(review.Confirmation),
            condition=pin.key,
            repetition=0,
            content="{}",
            error="x",
            score="0.5",
            rules="1",
            time=TIME,
            invocations=(key_of(runs.Invocation),),
            accepted=("parses",),
            snapshot="x",
            transcript=HEX,
            **dict.fromkeys(answers.MEASURES, 1),
        ),
        rescore := answers.Rescore(answer=answer.key, score="1", accepted=("parses",), rules="2"),
        rescore.but(supersedes=(rescore.key,)),
        seals.SealConfirmation(**about, person=person, manner="scripted"),
        seals.Reveal(**about, salt=HEX, case=case, basis=(key_of(claims.CaseRevision),)),
        seals.Opening(sealed_run=sealed_run.key, execution=key_of(runs.Run)),
        studies.Deviation(
            **plan, **later, reason="x", note="x", excluded=(case,), accepted=("pins",)
        ),
    ]
