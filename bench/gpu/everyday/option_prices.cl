// Black and Scholes's formula for a call and a put.
float probability(float d) { return 0.5f * erfc(-M_SQRT1_2_F * d); }

kernel void run(global const float *price, global const float *strike, global const float *years,
                global float *call, global float *put, float rate, float volatility) {
  size_t i = get_global_id(0);
  float spread = volatility * sqrt(years[i]);
  float d = (log(price[i] / strike[i]) + (rate + volatility * volatility / 2) * years[i]) / spread;
  float present = strike[i] * exp(-rate * years[i]);
  float value = price[i] * probability(d) - present * probability(d - spread);
  call[i] = value;
  put[i] = value + present - price[i];
}
