typedef struct {
  global int *items;
  int count;
} Span;

kernel void gather(Span span, global Span *more, global int *out) {
  *out = span.items[span.count - 1] + more->items[more->count - 1];
}
