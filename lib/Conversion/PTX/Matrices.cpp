//===- Matrices.cpp - Matrices that a warp holds --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX cuts a matrix into tiles of 8 lines, and gives each line of a tile to
// four neighbouring lanes. A line is a row of A, C or D, or a column of B. A
// lane has one register of each tile of A and B, and two elements of each of C
// and D:
//
//            piece 0   1   2   3
//    line 0  lane  0   1   2   3
//    line 1        4   5   6   7     and so on
//
// `mma` defines this layout. `wmma` leaves it open, and gets the same one. So a
// product is one exchange, after which each lane has the whole rows of A and
// columns of B for its elements of D.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "SpvDialect/Kernel/IR/WarpOps.h"

namespace mlir::spv::ptx {

constexpr unsigned kLines = 8, kPieces = 4;

namespace {
/// The lane's place in each tile.
struct Place {
  explicit Place(Emitter &emit)
      : warp{emit, kWarpSize}, line(emit.lshr(warp.lane(), 2)),
        piece(emit.bitAnd(warp.lane(), kPieces - 1)) {}

  /// The number of the lane that has `otherPiece` of `otherLine`.
  Value getLane(Value otherLine, const ValueOrNumber &otherPiece) const {
    return warp.emit.add(warp.emit.mul(otherLine, kPieces), otherPiece);
  }
  /// The line with the number of element 0 or 1 of this lane's piece.
  Value getCrossingLine(unsigned element) const {
    return warp.emit.add(warp.emit.mul(piece, 2), element);
  }

  Warp warp;
  Value line, piece;
};

/// The part of a matrix that each lane holds.
struct Fragment {
  Fragment(const Opcode &opcode, char letter);

  unsigned getTileCount() const { return lineTiles * pieceTiles; }
  unsigned getRegistersPerTile() const { return perPiece / perRegister; }
  /// Which tile holds these lines and these pieces.
  unsigned getTile(unsigned lineTile, unsigned pieceTile) const {
    return isB ? lineTile * pieceTiles + pieceTile
               : pieceTile * lineTiles + lineTile;
  }

  bool isB;
  DataType element;
  /// The elements in a register, and in a piece.
  unsigned perRegister, perPiece;
  /// The tiles across the lines, and along them.
  unsigned lineTiles, pieceTiles;
};
} // namespace

Fragment::Fragment(const Opcode &opcode, char letter) : isB(letter == 'B') {
  // The modifier for the shape reads as `m16n8k16`.
  StringRef shape = *llvm::find_if(opcode.modifiers, [](StringRef modifier) {
    return modifier.starts_with("m") && modifier.contains('k');
  });
  unsigned m = 0, n = 0, k = 0;
  for (unsigned *size : {&m, &n, &k}) {
    shape = shape.drop_front();
    shape.consumeInteger(10, *size);
  }

  // A product names the types of D, A, B and C, or for halves just D and C.
  ArrayRef<DataType> types = opcode.types;
  bool isFactor = letter == 'A' || isB;
  if (!isFactor || types.size() == 1)
    element = letter == 'D' ? types.front() : types.back();
  else
    element =
        types.size() == 2 ? DataType{DataType::Float, 16} : types[1 + isB];
  perRegister = std::max(32 / element.width, 1U);
  perPiece = isFactor ? perRegister : 2;
  lineTiles = (isB ? n : m) / kLines;
  pieceTiles = (isFactor ? k : n) / (kPieces * perPiece);
}

Slot getFragmentSlot(const Opcode &opcode, char letter) {
  Fragment fragment(opcode, letter);
  DataType type = fragment.element;
  Slot slot{letter, type.width < 32 ? DataType{DataType::Bits, 32} : type,
            fragment.getTileCount() * fragment.getRegistersPerTile()};
  // In `wmma`, halves of A and B are repeated until they fill eight registers.
  if (opcode.form->name == "wmma" && (letter == 'A' || letter == 'B') &&
      type.kind == DataType::Float && type.width == 16)
    slot.count = 8;
  return slot;
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

/// The elements in `registers`, each as an i32, an f32 or an f64.
static SmallVector<Value> getElements(Emitter &emit, ValueRange registers,
                                      DataType type) {
  SmallVector<Value> elements;
  for (Value word : registers) {
    if (type.kind == DataType::TF32) {
      Value kept = emit.bitAnd(word, -(int64_t(1) << kBitsBeyondTF32));
      elements.push_back(emit.bitcast(kept, emit.getF32Type()));
    } else if (type.width >= 32) {
      elements.push_back(word);
    } else if (type.width == 16) {
      Value both = reinterpret(emit, word, getType(emit, {type.kind, 16, 2}));
      llvm::append_range(
          elements, emit.lanes(convertFloat(emit, both, emit.getF32Type())));
    } else {
      for (unsigned low = 0; low < 32; low += type.width) {
        Value field =
            extractField(emit, word, low, type.width, type.isSigned());
        elements.push_back(
            type.isInteger() ? field : extendSmallFloat(emit, field, type));
      }
    }
  }
  return elements;
}

/// `operands` are an element of C, and the registers of a row and of a column.
static Value addDotProduct(Emitter &emit, const Call &call,
                           ValueRange operands) {
  Value sum = operands[0];
  ValueRange row = operands.slice(1, operands.size() / 2);
  ValueRange column = operands.take_back(row.size());
  if (call.has("popc")) {
    for (auto [lhs, rhs] : llvm::zip_equal(row, column))
      sum =
          emit.add(sum, emit.intrinsic("ctpop", combine(emit, call, lhs, rhs)));
    return sum;
  }

  SmallVector<Value> left = getElements(emit, row, Fragment(call, 'A').element);
  SmallVector<Value> right =
      getElements(emit, column, Fragment(call, 'B').element);
  if (isa<FloatType>(sum.getType())) {
    // A product of the narrower types is exact, whether it is fused or not.
    for (auto [lhs, rhs] : llvm::zip_equal(left, right))
      sum = sum.getType().isF64() ? fuseMultiplyAdd(emit, call, {lhs, rhs, sum})
                                  : emit.intrinsic("fmuladd", {lhs, rhs, sum});
    return sum;
  }
  Value products = emit.word(0);
  for (auto [lhs, rhs] : llvm::zip_equal(left, right))
    products = emit.add(products, emit.mul(lhs, rhs));
  return call.has("satfinite") ? emit.intrinsic("sadd.sat", {sum, products})
                               : emit.add(sum, products);
}

static Results lowerProduct(Emitter &emit, const Call &call) {
  Fragment a(call, 'A'), b(call, 'B'), c(call, 'C'), d(call, 'D');
  ArrayRef<Value> arguments = call.arguments;
  unsigned startOfB = call.slots[1].count;
  SmallVector<Value> offered(arguments.take_front(a.getTileCount()));
  llvm::append_range(offered, arguments.slice(startOfB, b.getTileCount()));

  // Read this lane's row of each tile of A, and then its two columns of B.
  Place place(emit);
  SmallVector<Warp::Read> reads;
  auto readLine = [&](const Fragment &matrix, unsigned lineTile, Value line) {
    for (unsigned piece : llvm::seq(kPieces)) {
      Value lane = place.getLane(line, piece);
      for (unsigned pieceTile : llvm::seq(matrix.pieceTiles))
        reads.push_back({(matrix.isB ? a.getTileCount() : 0) +
                             matrix.getTile(lineTile, pieceTile),
                         lane});
    }
  };
  for (unsigned tile : llvm::seq(a.lineTiles))
    readLine(a, tile, place.line);
  for (unsigned column : llvm::seq(2 * b.lineTiles))
    readLine(b, column / 2, place.getCrossingLine(column % 2));
  SmallVector<Value> lines = place.warp.exchange(offered, reads);
  auto getLine = [&, length = kPieces * a.pieceTiles](unsigned index) {
    return ArrayRef(lines).slice(index * length, length);
  };

  std::string helper = call.mnemonic.str();
  llvm::replace(helper, '.', '_');
  SmallVector<Value> sums =
      getElements(emit, arguments.take_back(call.slots[3].count), c.element);
  for (auto [index, sum] : llvm::enumerate(sums)) {
    unsigned tile = index / 2;
    SmallVector<Value> operands = {sum};
    llvm::append_range(operands, getLine(tile % c.lineTiles));
    llvm::append_range(
        operands, getLine(a.lineTiles + 2 * (tile / c.lineTiles) + index % 2));
    sum = emit.callHelper(helper, sum.getType(), operands,
                          [&](Emitter &inner, ValueRange values) {
                            return addDotProduct(inner, call, values);
                          });
  }
  if (d.perRegister == 1)
    return sums;
  SmallVector<Value> pairs;
  for (size_t index = 0; index < sums.size(); index += 2)
    pairs.push_back(convertFloat(emit,
                                 emit.joinLanes(ArrayRef(sums).slice(index, 2)),
                                 emit.getF16Type()));
  return pairs;
}

//===----------------------------------------------------------------------===//
// Loads and stores of wmma
//===----------------------------------------------------------------------===//

/// Loads or stores a fragment. Its lanes wait for each other first, and again
/// after a store, so that none overtakes another's use of the memory.
static Results lowerFragmentAccess(Emitter &emit, const Call &call) {
  bool isStore = call.has("store");
  const Slot &slot = call.slots[isStore];
  Fragment fragment(call, slot.letter);
  bool linesAreContiguous = call.has("col") == fragment.isB;
  Value stride = call.arguments.back();
  if (!stride)
    stride = emit.word(linesAreContiguous
                           ? fragment.pieceTiles * kPieces * fragment.perPiece
                           : fragment.lineTiles * kLines);
  // A register moves whole if its elements are neighbours in memory.
  unsigned parts = linesAreContiguous ? 1 : fragment.perRegister;
  unsigned partWidth = slot.type.width / parts;
  Type partType =
      parts == 1 ? getType(emit, slot.type) : emit.getIntegerType(partWidth);

  Place place(emit);
  place.warp.barrier();
  unsigned perTile = fragment.getRegistersPerTile();
  SmallVector<Value> registers(fragment.getTileCount() * perTile);
  auto access = [&](unsigned index, Value line, Value position) {
    SmallVector<Value> loaded;
    for (unsigned part : llvm::seq(parts)) {
      Value offset =
          linesAreContiguous
              ? emit.add(emit.mul(line, stride), position)
              : emit.add(emit.mul(emit.add(position, part), stride), line);
      offset = emit.lshr(offset, llvm::Log2_32(fragment.perRegister / parts));
      Value address = emit.elementAddress(call[0], partType, offset);
      if (!isStore) {
        loaded.push_back(
            emit.create<LLVM::LoadOp>(partType, address, partWidth / 8));
        continue;
      }
      Value value = call[1 + index];
      if (parts != 1)
        value = emit.resize(emit.lshr(value, part * partWidth), partWidth);
      emit.create<LLVM::StoreOp>(value, address, partWidth / 8);
    }
    if (!isStore)
      registers[index] = parts == 1 ? loaded[0] : pack(emit, loaded);
  };
  for (unsigned lineTile : llvm::seq(fragment.lineTiles)) {
    Value line = emit.add(place.line, lineTile * kLines);
    for (unsigned pieceTile : llvm::seq(fragment.pieceTiles)) {
      Value start = emit.mul(emit.add(place.piece, pieceTile * kPieces),
                             fragment.perPiece);
      for (unsigned inTile : llvm::seq(perTile))
        access(fragment.getTile(lineTile, pieceTile) * perTile + inTile, line,
               emit.add(start, inTile));
    }
  }
  if (isStore) {
    place.warp.barrier();
    return {};
  }
  SmallVector<Value> results;
  for (unsigned index : llvm::seq(slot.count))
    results.push_back(registers[index % registers.size()]);
  return results;
}

//===----------------------------------------------------------------------===//
// Tiles of 16-bit elements
//===----------------------------------------------------------------------===//

/// This lane's register of a transposed tile. `words` come from its two
/// crossing lines, and hold the elements with the number of its own line.
static Value joinTransposed(Emitter &emit, const Place &place,
                            ArrayRef<Value> words) {
  Value shift = emit.shl(emit.bitAnd(place.line, 1), 4);
  return emit.bitOr(emit.bitAnd(emit.lshr(words[0], shift), 0xffff),
                    emit.shl(emit.lshr(words[1], shift), 16));
}

static SmallVector<Value> transposeTiles(Emitter &emit, ArrayRef<Value> tiles) {
  Place place(emit);
  SmallVector<Warp::Read> reads;
  for (unsigned index : llvm::seq<unsigned>(2 * tiles.size()))
    reads.push_back({index / 2, place.getLane(place.getCrossingLine(index % 2),
                                              emit.lshr(place.line, 1))});
  SmallVector<Value> words = place.warp.exchange(tiles, reads), results;
  for (size_t index = 0; index < words.size(); index += 2)
    results.push_back(
        joinTransposed(emit, place, ArrayRef(words).slice(index)));
  return results;
}

/// The address of `piece` in each of `lines` of each tile, where lane
/// 8 * tile + line has the address of the line. The lanes exchange distances,
/// since Vulkan must see which variable a pointer is in.
static SmallVector<Value> findPieces(Emitter &emit, Value address,
                                     unsigned tiles, ArrayRef<Value> lines,
                                     Value piece) {
  address = reinterpret(emit, address,
                        LLVM::LLVMPointerType::get(emit.getContext(), kShared));
  SmallVector<Warp::Read> reads;
  for (unsigned tile : llvm::seq(tiles))
    for (Value line : lines)
      reads.push_back({0, emit.add(line, tile * kLines)});
  Value own = reinterpret(emit, address, emit.getI32Type());
  SmallVector<Value> pieces = Warp{emit, kWarpSize}.exchange(own, reads);
  for (Value &each : pieces) {
    Value words = emit.add(emit.ashr(emit.sub(each, own), 2), piece);
    each = emit.elementAddress(address, emit.getI32Type(), words);
  }
  return pieces;
}

static Results lowerLoadTiles(Emitter &emit, const Call &call) {
  Place place(emit);
  unsigned tiles = call.resultTypes.size();
  SmallVector<Value> words =
      call.has("trans")
          ? findPieces(emit, call[0], tiles,
                       {place.getCrossingLine(0), place.getCrossingLine(1)},
                       emit.lshr(place.line, 1))
          : findPieces(emit, call[0], tiles, place.line, place.piece);
  for (Value &word : words)
    word = emit.create<LLVM::LoadOp>(emit.getI32Type(), word, /*alignment=*/4);
  if (!call.has("trans"))
    return words;
  SmallVector<Value> results;
  for (size_t index = 0; index < words.size(); index += 2)
    results.push_back(
        joinTransposed(emit, place, ArrayRef(words).slice(index)));
  return results;
}

static Results lowerStoreTiles(Emitter &emit, const Call &call) {
  Place place(emit);
  SmallVector<Value> tiles(llvm::drop_begin(call.arguments));
  if (call.has("trans"))
    tiles = transposeTiles(emit, tiles);
  SmallVector<Value> addresses =
      findPieces(emit, call[0], tiles.size(), place.line, place.piece);
  for (auto [tile, address] : llvm::zip_equal(tiles, addresses))
    emit.create<LLVM::StoreOp>(tile, address, /*alignment=*/4);
  place.warp.barrier();
  return {};
}

static Results lowerTransposeTile(Emitter &emit, const Call &call) {
  return transposeTiles(emit, call[0]);
}

ArrayRef<Form> getMatrixForms() {
  static constexpr Form kForms[] = {
      {"ldmatrix", "sync aligned m8n8 x1|x2|x4 trans? Shared?", "b16", "X=a",
       lowerLoadTiles},
      {"stmatrix", "sync aligned m8n8 x1|x2|x4 trans? Shared?", "b16", "=aX",
       lowerStoreTiles},
      {"movmatrix", "sync aligned m8n8 trans", "b16", "w=w",
       lowerTransposeTile},

      {"mma", "sync aligned row col m16n8k8|m16n8k16",
       "f16|f32 f16 f16 f16|f32", "D=ABC", lowerProduct},
      {"mma", "sync aligned row col m16n8k8|m16n8k16", "f32 bf16 bf16 f32",
       "D=ABC", lowerProduct},
      {"mma", "sync aligned row col m16n8k4|m16n8k8", "f32 tf32 tf32 f32",
       "D=ABC", lowerProduct},
      {"mma", "sync aligned row col m16n8k16|m16n8k32",
       "f16|f32 e4m3|e5m2 e4m3|e5m2 f16|f32", "D=ABC", lowerProduct},
      {"mma", "sync aligned row col m8n8k4|m16n8k4|m16n8k8|m16n8k16 Rounding?",
       "f64 f64 f64 f64", "D=ABC", lowerProduct},
      {"mma", "sync aligned row col m8n8k16|m16n8k16|m16n8k32 satfinite?",
       "s32 u8|s8 u8|s8 s32", "D=ABC", lowerProduct},
      {"mma", "sync aligned row col m8n8k32|m16n8k32|m16n8k64 satfinite?",
       "s32 u4|s4 u4|s4 s32", "D=ABC", lowerProduct},
      {"mma", "sync aligned row col m8n8k128|m16n8k128|m16n8k256 and|xor popc",
       "s32 b1 b1 s32", "D=ABC", lowerProduct},

      {"wmma", "mma sync aligned Layout Layout Shape", "f16|f32 f16|f32",
       "D=ABC", lowerProduct},
      {"wmma", "mma sync aligned Layout Layout Shape", "f32 bf16 bf16 f32",
       "D=ABC", lowerProduct},
      {"wmma", "mma sync aligned Layout Layout Shape satfinite?",
       "s32 u8|s8 u8|s8 s32", "D=ABC", lowerProduct},
      {"wmma", "mma sync aligned Layout Layout m16n16k8", "f32 tf32 tf32 f32",
       "D=ABC", lowerProduct},
      {"wmma", "mma sync aligned Layout Layout m8n8k4 Rounding?",
       "f64 f64 f64 f64", "D=ABC", lowerProduct},
      {"wmma", "mma sync aligned row col m8n8k32 satfinite?",
       "s32 u4|s4 u4|s4 s32", "D=ABC", lowerProduct},
      {"wmma", "mma sync aligned row col m8n8k128 and|xor popc",
       "s32 b1 b1 s32", "D=ABC", lowerProduct},

      {"wmma", "load a sync aligned Visible? Layout Shape", "f16|bf16|u8|s8",
       "A=a?w", lowerFragmentAccess},
      {"wmma", "load a sync aligned Visible? Layout m16n16k8", "tf32", "A=a?w",
       lowerFragmentAccess},
      {"wmma", "load a sync aligned Visible? Layout m8n8k4", "f64", "A=a?w",
       lowerFragmentAccess},
      {"wmma", "load a sync aligned Visible? row m8n8k32", "u4|s4", "A=a?w",
       lowerFragmentAccess},
      {"wmma", "load a sync aligned Visible? row m8n8k128", "b1", "A=a?w",
       lowerFragmentAccess},
      {"wmma", "load b sync aligned Visible? Layout Shape", "f16|bf16|u8|s8",
       "B=a?w", lowerFragmentAccess},
      {"wmma", "load b sync aligned Visible? Layout m16n16k8", "tf32", "B=a?w",
       lowerFragmentAccess},
      {"wmma", "load b sync aligned Visible? Layout m8n8k4", "f64", "B=a?w",
       lowerFragmentAccess},
      {"wmma", "load b sync aligned Visible? col m8n8k32", "u4|s4", "B=a?w",
       lowerFragmentAccess},
      {"wmma", "load b sync aligned Visible? col m8n8k128", "b1", "B=a?w",
       lowerFragmentAccess},
      {"wmma", "load c sync aligned Visible? Layout AnyShape",
       "f16|f32|f64|s32", "C=a?w", lowerFragmentAccess},
      {"wmma", "store d sync aligned Visible? Layout AnyShape",
       "f16|f32|f64|s32", "=aD?w", lowerFragmentAccess},
  };
  return kForms;
}

} // namespace mlir::spv::ptx
