//===- Launch.cpp - A checked launch, for any API -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv::run;

std::string mlir::spv::run::formatExtent(const Extent &extent) {
  return utostr(extent[0]) + "," + utostr(extent[1]) + "," + utostr(extent[2]);
}

Expected<const EntryPoint &>
mlir::spv::run::findEntryPoint(const Module &module, StringRef name) {
  SmallVector<StringRef> names;
  for (const EntryPoint &entry : module.entryPoints) {
    if (entry.name == name)
      return entry;
    names.push_back(entry.name);
  }
  if (names.empty())
    return makeError("the module has no entry points");
  std::string choices = "; the module has '" + join(names, "', '") + "'";
  if (name.empty())
    return makeError("--entry is missing" + choices);
  return makeError("no entry point '" + name + "'" + choices);
}

/// Overwrites as much of `extent` as `text` has numbers.
static Error parseExtent(StringRef option, StringRef text, uint64_t minimum,
                         Extent &extent) {
  SmallVector<StringRef> numbers;
  text.split(numbers, ',');
  bool isValid = numbers.size() <= extent.size();
  for (auto [number, value] : zip(numbers, extent))
    isValid &= !number.getAsInteger(10, value) && value >= minimum;
  if (isValid)
    return Error::success();
  return makeError(option + " takes one to three integers of at least " +
                   Twine(minimum) + ", as X[,Y,Z], not '" + text + "'");
}

Expected<Grid> mlir::spv::run::parseGrid(StringRef groups,
                                         std::optional<StringRef> groupSize,
                                         std::optional<StringRef> offset,
                                         const EntryPoint &entry) {
  Grid grid;
  if (Error error = parseExtent("--groups", groups, 1, grid.groups))
    return error;
  grid.dimensions = groups.count(',') + 1;
  if (Error error = parseExtent("--group-size", groupSize.value_or("1"), 1,
                                grid.groupSize))
    return error;
  if (Error error =
          parseExtent("--global-offset", offset.value_or("0"), 0, grid.offset))
    return error;

  if (const std::optional<Extent> &required = entry.requiredGroupSize) {
    if (groupSize && grid.groupSize != *required)
      return makeError("--group-size is " + formatExtent(grid.groupSize) +
                       ", but kernel '" + entry.name + "' requires " +
                       formatExtent(*required));
    grid.groupSize = *required;
  }

  for (unsigned axis = 0; axis < grid.groups.size(); ++axis) {
    if (axis >= grid.dimensions && grid.groupSize[axis] != 1)
      return makeError("the group size " + formatExtent(grid.groupSize) +
                       " has more dimensions than --groups " + groups);
    if (axis >= grid.dimensions && grid.offset[axis] != 0)
      return makeError("--global-offset " + formatExtent(grid.offset) +
                       " has more dimensions than --groups " + groups);
    bool overflows = false;
    SaturatingMultiplyAdd(grid.groups[axis], grid.groupSize[axis],
                          grid.offset[axis], &overflows);
    if (overflows)
      return makeError("--groups " + groups +
                       " needs global ids of more than 64 bits");
  }
  return grid;
}
