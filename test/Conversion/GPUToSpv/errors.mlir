// RUN: spv-opt --convert-gpu-to-spv --split-input-file --verify-diagnostics %s

gpu.module @m {
  gpu.func @k(%x: memref<4xf32>, %v: f32) kernel {
    // expected-error @+1 {{'linalg.fill' cannot run on a device: run --convert-linalg-to-loops first}}
    linalg.fill ins(%v : f32) outs(%x : memref<4xf32>)
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @+1 {{a device has no 'tensor<4xf32>': run --one-shot-bufferize before --gpu-kernel-outlining}}
  gpu.func @k(%x: tensor<4xf32>) kernel { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{give the memref a rank}}
  gpu.func @k(%x: memref<*xf32>) kernel { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{run --normalize-memrefs before --gpu-kernel-outlining}}
  gpu.func @k(%x: memref<8xf32, affine_map<(i) -> (i floordiv 2, i mod 2)>>) kernel { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{use global, workgroup or private memory}}
  gpu.func @k(%x: memref<8xf32, 77>) kernel { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{a vector has at most 4096 elements}}
  gpu.func @k(%x: vector<4096x4096xf32>) kernel { gpu.return }
}

// -----

gpu.module @m {
  // expected-error @+1 {{a host cannot pass private memory}}
  gpu.func @k(%x: memref<8xf32, #gpu.address_space<private>>) kernel { gpu.return }
}

// -----

gpu.module @m {
  gpu.func @k() kernel {
    // expected-error @+1 {{it has no heap}}
    %x = memref.alloc() : memref<4xf32, 1>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k() kernel {
    // expected-error @+1 {{keeps only temporaries of at most 65536 elements in private memory}}
    %x = memref.alloc() : memref<1024x1024xf32>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%n: index) kernel {
    // expected-error @+1 {{its size needs a constant bound}}
    %x = memref.alloca(%n) : memref<?xf32>
    memref.copy %x, %x : memref<?xf32> to memref<?xf32>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%y: memref<index>) kernel {
    %c0 = arith.constant 0 : index
    %x = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    // expected-error @+1 {{not told the size of its dynamic shared memory}}
    %n = memref.dim %x, %c0 : memref<?xi8, #gpu.address_space<workgroup>>
    memref.store %n, %y[] : memref<index>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%v: f32, %n: index) kernel {
    %i = gpu.thread_id x
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      // expected-error @+1 {{only some may reach this one; mark it 'uniform'}}
      %sum = gpu.all_reduce add %v {} : (f32) -> f32
    }
    gpu.return
  }
}

// -----

gpu.module @m {
  func.func @f(%x: memref<4xf32>) {
    // expected-error @+1 {{this call of 'f' is recursive}}
    func.call @f(%x) : (memref<4xf32>) -> ()
    return
  }
  gpu.func @k(%x: memref<4xf32>) kernel {
    func.call @f(%x) : (memref<4xf32>) -> ()
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%v: i32) kernel {
    // expected-error @+1 {{the conversion '%f' cannot print a value of type 'i32'}}
    gpu.printf "%f", %v : i32
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%v: i32) kernel {
    // expected-error @+1 {{more conversions than the 1 values}}
    gpu.printf "%d %d", %v : i32
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%x: memref<i4>, %v: i4) kernel {
    // expected-error @+1 {{a device has no atomics on 'i4'}}
    %old = memref.atomic_rmw addi %v, %x[] : (i4, memref<i4>) -> i4
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%x: memref<f8E5M2>, %v: f32) kernel {
    // expected-error @+1 {{can only round to nearest even}}
    %small = arith.truncf %v upward : f32 to f8E5M2
    memref.store %small, %x[] : memref<f8E5M2>
    gpu.return
  }
}

// -----

!c = !gpu.mma_matrix<16x16xf16, "COp">
gpu.module @m [#spv.target<"vulkan">] {
  gpu.func @k(%x: memref<16x20xf16>, %y: memref<16x16xf16>, %i: index) kernel {
    // expected-error @+1 {{multiple of 16 bytes, but they are 40 apart}}
    %c = gpu.subgroup_mma_load_matrix %x[%i, %i] {leadDimension = 20 : index} : memref<16x20xf16> -> !c
    gpu.subgroup_mma_store_matrix %c, %y[%i, %i] {leadDimension = 16 : index} : !c, memref<16x16xf16>
    gpu.return
  }
}

// -----

!c = !gpu.mma_matrix<16x16xf16, "COp">
gpu.module @m [#spv.target<"vulkan">] {
  gpu.func @k(%x: memref<16x16xf16>, %i: index)
      workgroup(%tile: memref<32x32xf16, #gpu.address_space<workgroup>>) kernel {
    %one = arith.constant 1 : index
    %c = gpu.subgroup_mma_load_matrix %x[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !c
    // expected-error @+1 {{multiple of 16 bytes, but the first is at 66}}
    gpu.subgroup_mma_store_matrix %c, %tile[%one, %one] {leadDimension = 32 : index} : !c, memref<32x32xf16, #gpu.address_space<workgroup>>
    gpu.return
  }
}

// -----

// expected-error @+1 {{'matrix8x8' is not a shape}}
gpu.module @m [#spv.target<"vulkan+matrix8x8">] {}

// -----

// expected-error @+1 {{an index has 32 or 64 bits, not 16}}
gpu.module @m [#spv.target<"vulkan", index_bitwidth = 16>] {}

// -----

gpu.module @m {
  // expected-error @+1 {{give different sizes}}
  gpu.func @k() kernel attributes {known_block_size = array<i32: 8, 1, 1>,
      spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} { gpu.return }
}

// -----

func.func @host(%n: index) {
  // expected-error @+1 {{run --gpu-kernel-outlining first}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}
