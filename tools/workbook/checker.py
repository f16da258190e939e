"""Takes code through all stages of a check: the simulator, nvcc, and the GPU."""

import codecs
from dataclasses import replace

from workbook import machine
from workbook.build import Builder, Job, Subject, exclusive_builder, nvcc_path
from workbook.compiler_output import compile_verdict, instruction_verdict, local_memory_verdict
from workbook.course import Exercise
from workbook.parallel import in_parallel
from workbook.project import shown
from workbook.run_tests import run_tests
from workbook.verdict import Verdict


def stages_for(exercise: Exercise, gpu: machine.Gpu | None) -> list[str]:
    """Each is a kind of product to build. "link" builds the GPU's without running it."""
    if exercise.needs == "gpu":
        return ["gpu"] if gpu else ["link"] * bool(nvcc_path())
    on_gpu = gpu is not None and machine.can_run(exercise.needs, gpu)
    return ["sim"] * (not exercise.needs) + ["nvcc"] * bool(nvcc_path()) + ["gpu"] * on_gpu


def why_unavailable(exercise: Exercise, gpu: machine.Gpu | None) -> str:
    """The GPU or the library that the exercise lacks here, if any."""
    if not machine.can_run(exercise.needs, gpu):
        return machine.NEEDS[exercise.needs]
    if not exercise.needs:
        return ""
    with exclusive_builder() as builder:
        return builder.why_disabled(exercise)


def job_for(subject: Subject, stage: str) -> Job:
    return subject, "gpu" if stage == "link" else stage


def unreadable(subject: Subject) -> Verdict | None:
    path = subject.source
    if not path.is_file():
        message = f"{shown(path)} is missing. `./workbook reset {subject.exercise.id}` restores it."
    elif path.read_bytes().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        message = (
            f"{shown(path)} is saved as UTF-16, which compilers cannot read. Save it as UTF-8."
        )
    else:
        return None
    return Verdict("failed", "compile-error", message)


def judge_without_simulator(subject: Subject, stages: list[str]) -> Verdict:
    if "nvcc" in stages:
        ptx = subject.product("nvcc").read_text(errors="replace")
        if verdict := instruction_verdict(ptx, subject.exercise.instructions):
            return verdict
    if "gpu" in stages:
        return run_tests(subject, "gpu")
    message = "It compiles. " * bool(stages) + machine.NEEDS[subject.exercise.needs]
    return Verdict("needs-gpu", message=message)


def judge(subject: Subject, stages: list[str], failed: dict[Job, str]) -> Verdict:
    """The simulator goes first: it explains best, and keeps a faulty kernel off the GPU."""
    if (subject, "sim") in failed:
        return replace(compile_verdict(failed[subject, "sim"], subject.source), device="sim")
    for stage in stages:
        if job_for(subject, stage) in failed:
            verdict = compile_verdict(failed[job_for(subject, stage)], subject.source)
            verdict.message = f"nvcc: {verdict.message}"
            return replace(verdict, device=next((s for s in ("gpu", "sim") if s in stages), ""))
    if "sim" not in stages:
        return judge_without_simulator(subject, stages)

    verdict = run_tests(subject, "sim")
    limit = subject.exercise.limits.local_bytes
    if verdict.status == "passed" and "gpu" in stages:
        verdict = run_tests(subject, "gpu")
    if verdict.status != "passed" or limit is None:
        return verdict
    if "nvcc" not in stages:
        verdict.notes.append("Not checked, because it needs nvcc: the use of local memory")
    elif spill := local_memory_verdict(subject.product("nvcc").read_text(), limit):
        return replace(spill, device=verdict.device)
    return verdict


def check_all(builder: Builder, plan: dict[Subject, list[str]]) -> dict[Subject, Verdict]:
    """`plan` gives the stages for each subject. One subject's failure never affects another."""
    refused = {subject: verdict for subject in plan if (verdict := unreadable(subject))}
    for subject in (s for s in plan if s.exercise.needs and {"gpu", "link"} & set(plan[s])):
        if why := builder.why_disabled(subject.exercise):
            refused[subject] = Verdict("needs-gpu", message=why)
    readable = [subject for subject in plan if subject not in refused]
    failed = builder.build(job_for(s, stage) for s in readable for stage in plan[s])
    return refused | in_parallel("Testing", lambda s: judge(s, plan[s], failed), readable)
