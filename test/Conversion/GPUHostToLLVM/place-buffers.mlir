// RUN: spv-opt --spv-host-place-buffers %s | FileCheck %s

!m = memref<4xf32>

module attributes {gpu.container_module} {
  gpu.module @m { gpu.func @k(%x: !m) kernel { gpu.return } }

  func.func private @external(!m)
  func.func private @same(%x: !m) -> !m { return %x : !m }
  func.func private @launch(%x: !m, %n: index) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : !m)
    return
  }

  // CHECK-LABEL: func.func @from_the_device
  // CHECK-NEXT: gpu.alloc () :
  // CHECK-COUNT-2: gpu.alloc host_shared
  func.func @from_the_device(%n: index) -> f32 {
    %stays = gpu.alloc() : !m
    %escapes = gpu.alloc() : !m
    %is_loaded = gpu.alloc() : !m
    call @launch(%stays, %n) : (!m, index) -> ()
    call @launch(%escapes, %n) : (!m, index) -> ()
    call @external(%escapes) : (!m) -> ()
    %looped = scf.for %i = %n to %n step %n iter_args(%x = %is_loaded) -> !m {
      %y = func.call @same(%x) : (!m) -> !m
      scf.yield %y : !m
    }
    %value = memref.load %looped[%n] : !m
    return %value : f32
  }

  // CHECK-LABEL: func.func @from_the_host
  // CHECK-NEXT: %[[MOVED:.*]] = gpu.alloc () :
  // CHECK-NEXT: memref.alloc
  // CHECK: gpu.dealloc %[[MOVED]]
  func.func @from_the_host(%n: index) -> !m {
    %temporary = memref.alloc() : !m
    %result = memref.alloc() : !m
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%temporary : !m)
    memref.copy %temporary, %result : !m to !m
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%result : !m)
    memref.dealloc %temporary : !m
    return %result : !m
  }
}
