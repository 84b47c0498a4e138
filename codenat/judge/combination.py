"""How a judge's ratio changes a suspicion. training/judge.py fits these coefficients."""

WEIGHT, FITTED_BITS = 0.45, 0.435
"""The weight of SmolLM2-360M, and its bits for each character of the sample."""
DECAY = 1.55
"""How fast the weight falls as those bits rise. SmolLM2-135M is the other point of the curve."""
NEUTRAL = 4.2
"""The counts propose repairs that are likely, so a judge prefers many a wrong one a little."""
MOST_RATIO = 12.0
MOST_GAIN = WEIGHT * (MOST_RATIO - NEUTRAL)
"""So a candidate that is further than this below its threshold need not be judged."""


def weight_of(bits: float) -> float:
    """Return the weight of a judge that needs so many bits for each character of the sample.

    A model that is better than any measured one gets no more weight, and so errs on the quiet side.
    """
    return float(WEIGHT * (FITTED_BITS / max(bits, FITTED_BITS)) ** DECAY)


def gain(ratio: float, bits: float) -> float:
    """Return what a judge adds to a suspicion, given its ratio for the edit and its bits."""
    return weight_of(bits) * (min(max(ratio, -MOST_RATIO), MOST_RATIO) - NEUTRAL)


# Ordinary code in four languages. How well a judge predicts it decides its weight.
# After any change to it, the coefficients above must be fitted again.
SAMPLE = """\
def merge_ranges(ranges, gap=0):
    merged = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1] + gap:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return [tuple(each) for each in merged]

static int ring_push(struct ring *ring, const char *data, size_t length) {
    if (ring == NULL || length > ring->capacity - ring->used)
        return -1;
    size_t tail = (ring->head + ring->used) % ring->capacity;
    size_t first = MIN(length, ring->capacity - tail);
    memcpy(ring->bytes + tail, data, first);
    memcpy(ring->bytes, data + first, length - first);
    ring->used += length;
    return 0;
}

public Rectangle clip(Rectangle other) {
    int left = Math.max(this.x, other.x);
    int top = Math.max(this.y, other.y);
    int right = Math.min(this.x + this.width, other.x + other.width);
    int bottom = Math.min(this.y + this.height, other.y + other.height);
    if (right <= left || bottom <= top) {
        return EMPTY;
    }
    return new Rectangle(left, top, right - left, bottom - top);
}

async function fetchWithRetry(url, { attempts = 3, delay = 200 } = {}) {
  let lastError;
  for (let attempt = 0; attempt < attempts; attempt++) {
    try {
      const response = await fetch(url);
      if (response.ok) return await response.json();
      lastError = new Error(`${url} answered ${response.status}`);
    } catch (error) {
      lastError = error;
    }
    await new Promise((resolve) => setTimeout(resolve, delay * 2 ** attempt));
  }
  throw lastError;
}
"""
