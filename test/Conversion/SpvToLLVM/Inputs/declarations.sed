# Prints each builtin that LLVM IR declares, with its types.
/^declare/!d
/@llvm\./d
s/ (dso_local|noundef|dead_on_unwind|writable|align [0-9]+|#[0-9]+)//g
s/ sret\([^)]*\)/ sret/
# Not stating how a result is extended is always safe.
s/spir_func (sign|zero)ext/spir_func/
s/ spir_func//
