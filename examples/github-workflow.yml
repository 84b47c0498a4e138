# Annotate the lines that a pull request adds. Save as .github/workflows/codenat.yml, and set the
# repository variable CODENAT_URL to the git URL that you install codenat from.
name: codenat
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The default is a test merge, whose line numbers are not the pull request's.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0 # --base needs the merge base.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/codenat
          key: codenat-${{ github.sha }}
          restore-keys: codenat-
      - run: pip install "git+$CODENAT_URL"
        env:
          CODENAT_URL: ${{ vars.CODENAT_URL }}
      # Without --exit-zero, a finding fails the job.
      - run: codenat check --base "origin/$GITHUB_BASE_REF" --format github --exit-zero
