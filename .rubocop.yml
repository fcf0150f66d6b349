AllCops:
  TargetRubyVersion: 3.1
  NewCops: enable
  SuggestExtensions: false
  Exclude: ["target/**/*", "tmp/**/*", "pkg/**/*"]

Style/StringLiterals:
  EnforcedStyle: double_quotes
Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes

# Coordinates are called x and y.
Naming/MethodParameterName:
  AllowedNames: [x, xs, "y", z, x1, y1, x2, y2, x3, y3, dx, dy, hz, to, at]

# A drawing loop is a few long lines of arithmetic, which this count takes for complexity.
Metrics/AbcSize:
  Max: 30
  Exclude: ["bench/**/*"]
Metrics/MethodLength:
  Max: 15
Metrics/BlockLength:
  AllowedMethods: [describe, context]
Metrics/CyclomaticComplexity:
  Max: 9
Metrics/PerceivedComplexity:
  Max: 9

# In Ruby 3.3.0 an anonymous & inside a block is a syntax error, which a spec looks for.
Naming/BlockForwarding:
  Enabled: false

# DXRuby's keys are K_1 and so on.
Naming/VariableNumber:
  CheckSymbols: false

# Sprite#=== is the collision test.
Style/CaseEquality:
  Enabled: false

Metrics/ParameterLists:
  CountKeywordArgs: false
