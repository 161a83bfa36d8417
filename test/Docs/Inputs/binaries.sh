spv-compile examples/gpu/softmax.mlir --target-env=vulkan -o shader.spv
