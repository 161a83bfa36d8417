// A pre-norm transformer block on 12 tokens of 32 features: causal attention
// with 4 heads, then a feed-forward layer. run_block.py compiles and checks it, and
// docs/guides/ml-kernels.md walks through that.

!tokens = tensor<12x32xf32>   // token, feature
!heads = tensor<4x12x8xf32>   // head, token, feature of the head
!scores = tensor<4x12x12xf32> // head, query, key
!rows = tensor<4x12xf32>      // head, query
!hidden = tensor<12x64xf32>

#all2 = affine_map<(i, j) -> (i, j)>
#row2 = affine_map<(i, j) -> (i)>
#column2 = affine_map<(i, j) -> (j)>
#all3 = affine_map<(h, q, k) -> (h, q, k)>
#row3 = affine_map<(h, q, k) -> (h, q)>

// Divides each token by its root mean square, and scales each feature.
func.func private @normalize(%x: !tokens, %gain: tensor<32xf32>) -> !tokens {
  %zero = arith.constant 0.0 : f32
  %count = arith.constant 32.0 : f32
  %epsilon = arith.constant 1.0e-5 : f32
  %empty = tensor.empty() : tensor<12xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<12xf32>) -> tensor<12xf32>
  %squares = linalg.reduce ins(%x : !tokens) outs(%zeros : tensor<12xf32>) dimensions = [1]
    (%value: f32, %sum: f32) {
      %square = arith.mulf %value, %value : f32
      %next = arith.addf %sum, %square : f32
      linalg.yield %next : f32
    }
  %out = tensor.empty() : !tokens
  %result = linalg.generic {indexing_maps = [#all2, #row2, #column2, #all2],
                            iterator_types = ["parallel", "parallel"]}
      ins(%x, %squares, %gain : !tokens, tensor<12xf32>, tensor<32xf32>) outs(%out : !tokens) {
  ^bb0(%value: f32, %sum: f32, %scale: f32, %unused: f32):
    %mean = arith.divf %sum, %count : f32
    %padded = arith.addf %mean, %epsilon : f32
    %inverse = math.rsqrt %padded : f32
    %unit = arith.mulf %value, %inverse : f32
    %scaled = arith.mulf %unit, %scale : f32
    linalg.yield %scaled : f32
  } -> !tokens
  return %result : !tokens
}

// The softmax of each query's scaled scores, over the keys up to itself.
func.func private @causal_softmax(%scores: !scores) -> !scores {
  %zero = arith.constant 0.0 : f32
  %never = arith.constant 0xFF800000 : f32
  %scale = arith.constant 0.35355339 : f32 // 1 / sqrt(8)
  %out = tensor.empty() : !scores
  %masked = linalg.map ins(%scores : !scores) outs(%out : !scores) (%score: f32, %unused: f32) {
    %query = linalg.index 1 : index
    %key = linalg.index 2 : index
    %is_past = arith.cmpi ule, %key, %query : index
    %scaled = arith.mulf %score, %scale : f32
    %kept = arith.select %is_past, %scaled, %never : f32
    linalg.yield %kept : f32
  }
  %empty = tensor.empty() : !rows
  %lowest = linalg.fill ins(%never : f32) outs(%empty : !rows) -> !rows
  %peaks = linalg.reduce { arith.maximumf } ins(%masked : !scores) outs(%lowest : !rows) dimensions = [2]
  %powers = linalg.generic {indexing_maps = [#all3, #row3, #all3],
                            iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%masked, %peaks : !scores, !rows) outs(%out : !scores) {
  ^bb0(%score: f32, %peak: f32, %unused: f32):
    %below = arith.subf %score, %peak : f32
    %power = math.exp %below : f32
    linalg.yield %power : f32
  } -> !scores
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !rows) -> !rows
  %sums = linalg.reduce { arith.addf } ins(%powers : !scores) outs(%zeros : !rows) dimensions = [2]
  %result = linalg.elementwise kind=#linalg.elementwise_kind<div> indexing_maps = [#all3, #row3, #all3]
      ins(%powers, %sums : !scores, !rows) outs(%out : !scores) -> !scores
  return %result : !scores
}

func.func private @attend(%x: !tokens, %projections: tensor<3x4x32x8xf32>) -> !heads {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<3x4x12x8xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<3x4x12x8xf32>) -> tensor<3x4x12x8xf32>
  %all = linalg.contract indexing_maps = [affine_map<(p, h, t, d, f) -> (t, f)>,
                                          affine_map<(p, h, t, d, f) -> (p, h, f, d)>,
                                          affine_map<(p, h, t, d, f) -> (p, h, t, d)>]
      ins(%x, %projections : !tokens, tensor<3x4x32x8xf32>)
      outs(%zeros : tensor<3x4x12x8xf32>) -> tensor<3x4x12x8xf32>
  %queries = tensor.extract_slice %all[0, 0, 0, 0] [1, 4, 12, 8] [1, 1, 1, 1] : tensor<3x4x12x8xf32> to !heads
  %keys = tensor.extract_slice %all[1, 0, 0, 0] [1, 4, 12, 8] [1, 1, 1, 1] : tensor<3x4x12x8xf32> to !heads
  %values = tensor.extract_slice %all[2, 0, 0, 0] [1, 4, 12, 8] [1, 1, 1, 1] : tensor<3x4x12x8xf32> to !heads

  %empty_scores = tensor.empty() : !scores
  %zero_scores = linalg.fill ins(%zero : f32) outs(%empty_scores : !scores) -> !scores
  %scores = linalg.contract indexing_maps = [affine_map<(h, q, k, d) -> (h, q, d)>,
                                             affine_map<(h, q, k, d) -> (h, k, d)>,
                                             affine_map<(h, q, k, d) -> (h, q, k)>]
      ins(%queries, %keys : !heads, !heads) outs(%zero_scores : !scores) -> !scores
  %weights = func.call @causal_softmax(%scores) : (!scores) -> !scores

  %empty_heads = tensor.empty() : !heads
  %zero_heads = linalg.fill ins(%zero : f32) outs(%empty_heads : !heads) -> !heads
  %result = linalg.batch_matmul ins(%weights, %values : !scores, !heads) outs(%zero_heads : !heads) -> !heads
  return %result : !heads
}

func.func private @block(%x: !tokens, %gain1: tensor<32xf32>, %projections: tensor<3x4x32x8xf32>,
                 %merge: tensor<4x8x32xf32>, %gain2: tensor<32xf32>, %up: tensor<32x64xf32>,
                 %bias: tensor<64xf32>, %down: tensor<64x32xf32>) -> !tokens {
  %normal1 = func.call @normalize(%x, %gain1) : (!tokens, tensor<32xf32>) -> !tokens
  %heads = func.call @attend(%normal1, %projections) : (!tokens, tensor<3x4x32x8xf32>) -> !heads
  // Accumulating into a layer's input adds the residual.
  %attended = linalg.contract indexing_maps = [affine_map<(t, f, h, d) -> (h, t, d)>,
                                               affine_map<(t, f, h, d) -> (h, d, f)>,
                                               affine_map<(t, f, h, d) -> (t, f)>]
      ins(%heads, %merge : !heads, tensor<4x8x32xf32>) outs(%x : !tokens) -> !tokens

  %normal2 = func.call @normalize(%attended, %gain2) : (!tokens, tensor<32xf32>) -> !tokens
  %empty = tensor.empty() : !hidden
  %biases = linalg.broadcast ins(%bias : tensor<64xf32>) outs(%empty : !hidden) dimensions = [0]
  %wide = linalg.matmul ins(%normal2, %up : !tokens, tensor<32x64xf32>) outs(%biases : !hidden) -> !hidden
  %half = arith.constant 0.5 : f32
  %root_of_half = arith.constant 0.70710678 : f32
  %gelu = linalg.map ins(%wide : !hidden) outs(%empty : !hidden) (%value: f32, %unused: f32) {
    %scaled = arith.mulf %value, %root_of_half : f32
    %erf = math.erf %scaled : f32
    %halved = arith.mulf %value, %half : f32
    %result = math.fma %halved, %erf, %halved : f32
    linalg.yield %result : f32
  }
  %result = linalg.matmul ins(%gelu, %down : !hidden, tensor<64x32xf32>) outs(%attended : !tokens) -> !tokens
  return %result : !tokens
}
