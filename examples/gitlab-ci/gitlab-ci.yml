# Copy this to .gitlab-ci.yml. It expects pixinspect's source in third_party/pixinspect, as a
# submodule, and `make` to build what pixinspect.yml runs.
stages: [test, report]

variables:
  GIT_SUBMODULE_STRATEGY: normal

default:
  image: debian:12
  before_script:
    - apt-get update
    - apt-get install -y xvfb libgl1-mesa-dri libglx-mesa0 libegl-mesa0
    - third_party/pixinspect/bootstrap build
    - make -C third_party/pixinspect install

shard:
  stage: test
  parallel: 3
  script:
    - make
    - pixinspect test --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -o "shards/shard-$CI_NODE_INDEX"
  artifacts:
    when: always
    expire_in: 1 day
    paths: [shards]

# It fails if any shard failed or left no results.
gate:
  stage: report
  when: always
  script:
    - pixinspect merge shards/* -o pixinspect-out
  artifacts:
    when: always
    expose_as: golden images
    paths: [pixinspect-out/]
    reports:
      junit: pixinspect-out/junit.xml
