from support import ADD, wait_for

IDLE = "Ctrl-C stops.\n"


def test_a_save_rejudges_only_what_it_affects(repo):
    repo.case("add/two", "2 2\n", "4\n")
    repo.solution(ADD)
    repo.solution(ADD, "add_other")
    with repo.start("--watch") as session:
        assert "4 passed" in session.until(IDLE)

        repo.write("solutions/.add.py.tmp", "print(3)").rename(repo.root / "solutions/add.py")
        report = session.until(IDLE)
        assert "1 passed, 1 WA" in report
        assert "add_other" not in report

        repo.write("testdata/add/two.out", "3\n")
        assert "1 passed, 1 WA" in session.until(IDLE)

        repo.write("testdata/add/problem.toml", "oops")
        assert "problem.toml" in session.until(IDLE)
        repo.write("testdata/add/problem.toml", "abs_tolerance = 1")
        assert "4 passed" in session.until(IDLE)

        repo.write("solutions/add.py~", "a backup")
        repo.solution("print(9)", "add_other")
        assert session.until(IDLE).count("solutions/add.py") == 0


def test_a_save_cuts_a_slow_round_short(repo):
    started = repo.root / "started"
    repo.solution(f"open({str(started)!r}, 'w')\nwhile True: pass")
    with repo.start("--watch", "--time-limit", "100") as session:
        wait_for(started.exists)
        repo.solution(ADD)
        assert "1 passed" in session.until(IDLE)
