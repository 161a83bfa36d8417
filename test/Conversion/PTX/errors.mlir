// RUN: spv-opt %s --spv-lower-ptx --split-input-file --verify-diagnostics

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{cannot compile the PTX 'frobnicate.b32': the instruction is not supported}}
  llvm.inline_asm "frobnicate.b32 $0, $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{'add.rs.f32': '.rs' is not supported on it}}
  llvm.inline_asm "add.rs.f32 $0, $1, $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{this combination of modifiers and types is not supported}}
  llvm.inline_asm "add.sat.u32 $0, $1, $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{'.b128' is not supported on it}}
  llvm.inline_asm "atom.exch.b128 $0, [$2], $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{'.cluster' is not supported on it}}
  llvm.inline_asm "fence.sc.cluster;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{textures are not supported}}
  llvm.inline_asm "tex.2d.v4.s32.f32 {$0, $0, $0, $0}, [$2, {$1, $1}];", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{it belongs to Hopper or a later GPU}}
  llvm.inline_asm "wgmma.fence.sync.aligned;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{cannot read '%envreg1', because grid-wide synchronization}}
  %used = llvm.inline_asm "mov.u32 $0, %envreg1;", "=r" : () -> i32
  llvm.store %used, %p : i32, !llvm.ptr
  %idle = llvm.inline_asm "mov.u32 $0, %envreg2;", "=r" : () -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{cannot read '%nothing'}}
  llvm.inline_asm "mov.u32 $0, %nothing;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{it has 2 operands, but takes 3}}
  llvm.inline_asm "add.u32 $0, $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{'%2' is a register of 64 bits, where a register of 32 bits must stand}}
  llvm.inline_asm "add.u32 $0, $1, $2;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{where a predicate must stand}}
  llvm.inline_asm "@$1 mov.u32 $0, 1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{an operand is not of the type that it takes}}
  llvm.inline_asm "add.f32 $0, $1, 1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{its destination must be a register}}
  llvm.inline_asm "mov.u32 5, $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{an operand has 1 elements, where it takes 2}}
  llvm.inline_asm "ld.v2.u32 {$0}, [$2];", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{an address must stand in brackets}}
  llvm.inline_asm "ld.u32 $0, $2;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{the address must be in a register of 64 bits}}
  llvm.inline_asm "ld.global.u32 $0, [$1];", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{is not the constant that it must be}}
  llvm.inline_asm "lop3.b32 $0, $1, $1, $1, $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{it copies 16 bytes, and not 8}}
  llvm.inline_asm "cp.async.cg.shared.global [$1], [$2], 8;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{reads the carry flag, but nothing in its function sets that}}
  llvm.inline_asm "addc.u32 $0, $1, $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{'$3' names no operand of the asm statement}}
  llvm.inline_asm "mov.u32 $0, $3;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{cannot parse the inline PTX: expected ';' at the end}}
  llvm.inline_asm "mov.u32 $0, $1", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{'t2' is no register that this asm statement declares}}
  llvm.inline_asm "{ .reg .u32 t<2>; mov.u32 $0, t2; }", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{a block must end in the asm statement that starts it}}
  llvm.inline_asm "{ mov.u32 $0, $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{'inner' is no label in this asm statement}}
  llvm.inline_asm "{ inner: } bra inner;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{the directive '.local' is not supported}}
  llvm.inline_asm ".local .u32 slot;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{the selector in '%0.b0' is not supported}}
  llvm.inline_asm "vadd4.u32.u32.u32 $0.b0, $1, $1, $1;", "=r,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{operand 1 must be a constant integer}}
  llvm.inline_asm "", "=r,n,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{the constraint 'v' is not supported}}
  llvm.inline_asm "", "=v,r,l" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{its constraints do not match its operands}}
  llvm.inline_asm "", "=r,r" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{an operand is in memory}}
  llvm.inline_asm "", "=r,r,*m" %x, %p : (i32, !llvm.ptr) -> i32
  llvm.return
}
