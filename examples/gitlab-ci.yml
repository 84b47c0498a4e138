# Show findings in a merge request's code quality widget. Add to .gitlab-ci.yml, and set the CI
# variable CODENAT_URL to the git URL that you install codenat from.
codenat:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # The widget compares with the target branch's report, and shows nothing without one.
    # List every branch that merge requests go to.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0" # --base needs the merge base.
  script:
    - pip install "git+$CODENAT_URL"
    # A merged results pipeline starts on a test merge, whose line numbers are not the request's.
    - git checkout --quiet "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}"
    # On the target branch no line is new, so its report is empty.
    - codenat check --base "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}" --format gitlab --exit-zero -o codenat.json
  artifacts:
    expire_in: 1 year # The report must outlast the merge requests that branch off here.
    reports:
      codequality: codenat.json
