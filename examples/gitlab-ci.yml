# Show findings in a merge request's code quality widget. Add to .gitlab-ci.yml, and set the CI
# variable CODENAT_URL to the git URL that you install codenat from.
codenat:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # --base needs the merge base.
  script:
    - pip install "git+$CODENAT_URL"
    - codenat check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format gitlab --exit-zero -o codenat.json
  artifacts:
    reports:
      codequality: codenat.json
