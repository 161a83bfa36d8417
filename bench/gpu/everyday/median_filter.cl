// The median of 5 x 5 bytes, by sorting a private array.
kernel void run(global const uchar *image, global uchar *result, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  uint window[25];
  for (int row = 0; row < 5; row++)
    for (int column = 0; column < 5; column++)
      window[5 * row + column] =
          image[clamp(y + row - 2, 0, height - 1) * width + clamp(x + column - 2, 0, width - 1)];
  for (int i = 0; i <= 12; i++)
    for (int j = i + 1; j < 25; j++) {
      uint low = min(window[i], window[j]);
      window[j] = max(window[i], window[j]);
      window[i] = low;
    }
  result[y * width + x] = window[12];
}
