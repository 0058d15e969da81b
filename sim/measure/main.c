/* Runs an export under QEMU, and prints what it took: see host/deploy/src/flows/measure_code.cpp.
 * The export is named m, and subject.h describes it. A Cortex-M0's code runs on the emulated M4,
 * which has room for any model. */
#include <stddef.h>

#include "m.h"
#include "subject.h"

/* The linker keeps these apart from the export, whose flash is being counted. */
#define OURS __attribute__((section(".ours"), noinline))
#define WORD(address) (*(volatile uint32_t *)(address))
#define PAINT 0xA55A3CC3u

extern const uint8_t export_start[], export_end[], rows[];
extern uint32_t stack_top[];
__asm__(".pushsection .rows, \"a\"; .balign 4; rows: .incbin \"rows.bin\"; .popsection");

int main(void);

#ifdef __riscv
__asm__(".pushsection .start, \"ax\"; la sp, stack_top; j main; .popsection");
#define NOW(ticks) __asm__ volatile("rdinstret %0" : "=r"(ticks) : : "memory")
#define STACK_POINTER(to) __asm__ volatile("mv %0, sp" : "=r"(to))
#define START() (void)0
#define PUT(byte) (*(volatile uint8_t *)0x10000000u = (uint8_t)(byte))
#define STOP() (WORD(0x100000u) = 0x5555u)
#else
#define NOW(ticks) ((ticks) = ~WORD(0x40000004u)) /* the timer counts down */
#define STACK_POINTER(to) __asm__ volatile("mov %0, sp" : "=r"(to))
#define START() (WORD(0x40000008u) = ~0u, WORD(0x40000000u) = WORD(0x40004008u) = 1u, WORD(0x40004010u) = 16u)
#define PUT(byte) do { while (WORD(0x40004004u) & 1u) {} WORD(0x40004000u) = (byte); } while (0)
#define STOP() (WORD(0xE000ED0Cu) = 0x05FA0004u) /* a reset, which ends QEMU */
OURS static void fault(void) { for (;;) STOP(); }
__attribute__((section(".start"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))stack_top, (void (*)(void))main, fault, fault};
#endif

/* Every program has these two, so they are not counted as flash. */
OURS void *memset(void *to, int byte, size_t size) {
  while (size-- > 0) ((volatile uint8_t *)to)[size] = (uint8_t)byte;
  return to;
}

OURS void *memcpy(void *to, const void *from, size_t size) {
  while (size-- > 0) ((volatile uint8_t *)to)[size] = ((const uint8_t *)from)[size];
  return to;
}

OURS static void print(uint32_t number) {
  for (int shift = 28; shift >= 0; shift -= 4) {
    const uint32_t digit = number >> shift & 15u;
    PUT(digit + (digit < 10u ? '0' : 'a' - 10));
  }
  PUT(' ');
}

static uint32_t idle;
#define TIME(ticks, calls) \
  do { \
    uint32_t before, after; \
    NOW(before); \
    calls; \
    NOW(after); \
    (ticks) = after - before - idle; \
  } while (0)

static uint32_t answers[ROWS], row_ticks[ROWS], storing_ticks, moving_ticks, resting_ticks;
static uint32_t state_bytes;

#ifdef M_BLOCK /* a detector, whose row is the samples of its first score */
#define M_SAMPLES (ROW_BYTES / 2u / M_CHANNELS)
#endif

#ifdef M_SAMPLES
static m_stream_t stream;
#define PUSH_ALL(count) \
  for (const int16_t *const end = sample + (count) * M_CHANNELS; sample != end; sample += M_CHANNELS) \
  answer = PUSH(sample)
#endif

#ifdef M_BLOCK
/* At rest the caller's loop is a third of the work, so it has the registers to itself. */
OURS static uint32_t push_all(m_stream_t *own, const int16_t *sample, const int16_t *end) {
  uint32_t answer;
  __asm__("" : "+r"(own));
  do answer = (uint32_t)m_push(own, sample);
  while ((sample += M_CHANNELS) != end);
  return answer;
}
#undef PUSH_ALL
#define PUSH_ALL(count) answer = push_all(&stream, sample, sample + (count) * M_CHANNELS)
#endif

/* Each leaves the answer for a row, and the ticks of all the calls that led to it. */
#if !defined(M_SAMPLES)
#define ANSWER(row) TIME(ticks, answer = m_classify(row))
#elif defined(M_HOP)
/* A hop of other samples lies before the row, so the row is the second window. */
#define PUSH(sample) (uint32_t) m_push(&stream, sample)
#define ANSWER(row) \
  const int16_t *sample = (const int16_t *)(row) - M_HOP * M_CHANNELS; \
  m_begin(&stream); \
  for (uint32_t i = 0; i < M_SAMPLES; ++i, sample += M_CHANNELS) FILL(&stream, sample); \
  TIME(ticks, PUSH_ALL(M_HOP))
#else
#define PUSH(sample) (m_push(&stream, sample), 0)
#define ANSWER(row) \
  const int16_t *sample = (const int16_t *)(row); \
  const uint32_t count = *(const uint16_t *)((row) + M_ROW_BYTES - 4) | \
                         (uint32_t) * (const uint16_t *)((row) + M_ROW_BYTES - 2) << 16; \
  TIME(ticks, m_begin(&stream); PUSH_ALL(count); answer = (uint32_t)m_finish(&stream))
#endif

OURS int main(void) {
  volatile uint32_t *top;
  STACK_POINTER(top);
  for (uint32_t i = 1; i <= PAINTED_WORDS; ++i) *(top - i) = PAINT;
  START();
  TIME(idle, (void)0);

  for (uint32_t r = 0; r < ROWS; ++r) {
    const uint8_t *const row = rows + LEAD_BYTES + r * ROW_BYTES;
    uint32_t answer = 0, ticks;
    ANSWER(row);
#ifdef M_BLOCK
    answer = m_present_score(&stream, 0);
#endif
#if FRAMES
    /* The stream stands for the row, which a device does not have. */
#define m_classify(row) m_last_scores(&stream, 0)
#define m_scores(row, scores) m_last_scores(&stream, scores)
#define m_predict(state, row, scores) m_predict_last(state, &stream, scores)
#define m_learn(state, row, label) m_learn_last(state, &stream, label)
#endif
#if PROBABILITIES
    static m_score_t scores[M_CLASSES];
    static uint16_t probabilities[M_CLASSES];
    uint32_t without, with;
    TIME(without, m_classify(row));
    TIME(with, m_scores(row, scores); m_probabilities(scores, probabilities));
    ticks += with - without;
#endif
#if LEARNER
    static m_state_t state;
    state_bytes = sizeof state;
    if (r == 0) {
#ifdef M_THRESHOLD
      m_forget(&state);
#endif
      m_init(&state);
      m_predict(&state, row, 0);
      for (uint16_t label = 0; label < 2; ++label) m_learn(&state, row, label);
    }
#endif
    answers[r] = answer;
    row_ticks[r] = ticks;
  }

#ifdef M_BLOCK
  /* A block that stands still, once the gate has closed. */
  static int16_t still[M_BLOCK * M_CHANNELS];
  m_begin(&stream);
  while (!m_is_resting(&stream)) m_push(&stream, still);
  const int16_t *sample = still;
  uint32_t answer = 0;
  TIME(resting_ticks, PUSH_ALL(M_BLOCK));
  /* The rest of its calls take flash too. */
  const int16_t *none = 0;
  m_set_threshold(&stream, answer + m_event_score(&stream) + (unsigned)m_push_block(&stream, &none, none));
#endif
#ifdef M_SAMPLES
  state_bytes += sizeof stream;
#ifdef M_HOP
  if (M_HOP > 1 && M_HOP < M_SAMPLES) TIME(moving_ticks, m_push(&stream, (const int16_t *)rows));
#endif
  m_begin(&stream);
  if (M_SAMPLES > 1) TIME(storing_ticks, m_push(&stream, (const int16_t *)rows));
#endif

  uint32_t words = PAINTED_WORDS;
  while (words > 0 && *(top - words) == PAINT) --words;
  print((uint32_t)(export_end - export_start));
  print(state_bytes + 4 * words);
  print(storing_ticks);
  print(moving_ticks);
  print(resting_ticks);
  for (uint32_t r = 0; r < ROWS; ++r) print(answers[r]), print(row_ticks[r]);
  for (;;) STOP();
}
