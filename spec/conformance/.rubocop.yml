inherit_from: ../../.rubocop.yml

# These programs stay exactly as they were when the original DXRuby ran them, so the cops that
# would have them rewritten are off here.
Layout/LineEndStringConcatenationIndentation: { Enabled: false }
Layout/LineLength: { Enabled: false }
Lint/AmbiguousOperatorPrecedence: { Enabled: false }
Lint/EmptyBlock: { Enabled: false }
Lint/NonAtomicFileOperation: { Enabled: false }
Lint/UnreachableLoop: { Enabled: false }
Metrics: { Enabled: false }
Naming/MethodParameterName: { Enabled: false }
Security/MarshalLoad: { Enabled: false }
Style/MutableConstant: { Enabled: false }
Style/SymbolArray: { Enabled: false }
Naming/BlockForwarding: { Enabled: false }
Style/HashExcept: { Enabled: false }
Style/HashSyntax: { Enabled: false }
Lint/FloatComparison: { Enabled: false }
Style/NestedTernaryOperator: { Enabled: false }
Style/ParallelAssignment: { Enabled: false }
Style/SymbolProc: { Enabled: false }
