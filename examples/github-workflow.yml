# Post each finding of a pull request as a review comment, with a suggestion that a click applies.
# Save as .github/workflows/codenat.yml, and set the repository variable CODENAT_URL to the git URL
# that you install codenat from. For annotations alone, codenat's own action is simpler.
name: codenat
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          # The default is a test merge, whose line numbers are not the pull request's.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0 # --base needs the merge base.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: reviewdog/action-setup@v1
      - uses: actions/cache@v5
        with:
          path: ~/.cache/codenat
          key: codenat-${{ github.sha }}
          restore-keys: codenat-
      - run: pip install "git+$CODENAT_URL"
        env:
          CODENAT_URL: ${{ vars.CODENAT_URL }}
      - run: codenat check --base "origin/$GITHUB_BASE_REF" --format rdjson --exit-zero -o codenat.json
      # A review takes comments only on the request's own files. Given ten others, reviewdog fails.
      - run: reviewdog -f=rdjson -name=codenat -reporter=github-pr-review -filter-mode=file <codenat.json
        env:
          REVIEWDOG_GITHUB_API_TOKEN: ${{ secrets.GITHUB_TOKEN }}
      # Annotations reach the other files, where a rename may have left a use behind.
      # Without --exit-zero, a certain or likely finding fails the job.
      - run: codenat check --base "origin/$GITHUB_BASE_REF" --format github --exit-zero
