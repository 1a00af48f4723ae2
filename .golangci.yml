version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocognit, gocritic, lll, misspell, nestif, nolintlint, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [revive]
        path: (internal/|_test\.go)
        text: "^exported:"
  settings:
    gocognit:
      min-complexity: 20
    gocritic:
      enabled-checks: [boolExprSimplify, builtinShadow, importShadow, nestingReduce, ruleguard]
      settings:
        ruleguard:
          failOn: all
          rules: ${base-path}/corpus/internal/tools/lint/rules.go
    lll:
      line-length: 140
    nestif:
      min-complexity: 5
    misspell:
      mode: restricted
    depguard:
      rules:
        clean-imports-nothing-of-ours:
          files: ["**/clean/*.go", "!$test"]
          deny: [{pkg: textmill/, desc: clean is text in and text out}]
        temporal-stays-in-cluster:
          files: [$all, "!**/corpus/cluster/*.go"]
          deny: [{pkg: go.temporal.io, desc: importing corpus must not pull in Temporal}]
        only-the-command-imports-cluster:
          files: ["**/corpus/**", "!$test"]
          deny: [{pkg: textmill/corpus/cluster, desc: importing corpus must not pull in Temporal}]
        internal-does-not-import-the-api:
          files: ["**/corpus/internal/**", "!**/internal/tools/**", "!$test"]
          deny:
            - {pkg: textmill/corpus$, desc: the API is built on the internal packages}
            - {pkg: textmill/corpus/inspect, desc: the API is built on the internal packages}
        stages-do-not-know-the-run:
          files: ["**/corpus/internal/**", "!**/internal/run/**", "!**/internal/tools/**", "!$test"]
          deny:
            - {pkg: textmill/corpus/internal/run, desc: a stage does not know what joins it to the others}
            - {pkg: textmill/corpus/internal/fetch$, desc: only a run makes requests}
            - {pkg: textmill/corpus/internal/output$, desc: only a run writes the output}
        tools-are-not-the-product:
          files: [$all, "!**/internal/tools/**"]
          deny: [{pkg: textmill/corpus/internal/tools, desc: the tools are not part of the product}]
formatters:
  enable: [gofmt]
