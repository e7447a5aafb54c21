/* Stands in for P5DLL.dll. It writes at the real structures' byte offsets, and logs the calls that change anything. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PUT(buffer, offset, type, ...) do { type v[] = {__VA_ARGS__}; memcpy(buffer + offset, v, sizeof v); } while (0)
#define LOG(...) do { FILE *f = fopen(getenv("P5_LOG"), "a"); fprintf(f, __VA_ARGS__); fclose(f); } while (0)
#define UNUSED(name) void name(void) { abort(); }

static float units = 1;
static int copies;

uint32_t P5_Init(void) { return !getenv("P5_NO_GLOVE"); }
void P5_Close(void) { LOG("close\n"); }
int P5_GetCount(void) { return 2; }
void P5_SetUnits(float factor) { units = factor; }
void P5_SetForwardZ(int z) { LOG("forward %d\n", z); }
void P5_SetPrediction(int on) { LOG("prediction %d\n", on); }
void P5_SetFilterMode(int bits) { LOG("filter %d\n", bits); }
void P5_SetMouseState(int glove, uint32_t on) { LOG("mouse %d %u\n", glove, on); }
void P5_RestoreMouse(int glove) { LOG("restore %d\n", glove); }

void P5_GetInfo(int glove, char *info) {
    memset(info, 0, 1540);
    strcpy(info + 156, "P5 stand-in");
    PUT(info, 936, int32_t, glove);
    PUT(info, 1476, float, 7.9f);
    PUT(info, 1536, uint32_t, 77);
}

void P5_GetData(int glove, char *data) {
    memset(data, 0, 1004);
    PUT(data, 932, float, 1, 2, 3);
    PUT(data, 956, uint8_t, 1, 2, 3, 4, 5, 0, 1, 0, 0);
    PUT(data, 1000, float, 9);
}

/* Glove 0 is in view. Glove 1 sends reports with no LED in them. The very first copy is torn. */
void P5_GetState(int glove, int frame, char *state) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    if (getenv("P5_CRASH") && copies > 100) abort();
    memset(state, 0, 728);
    PUT(state, 0, float, (copies++ ? 512 : 1) * units, 256 * units, -1024 * units);
    PUT(state, 72, float, .6634, -.5567, -.5, .4730, .8298, -.2962, .5798, -.0400, .8138);
    PUT(state, 192, int32_t, 1);
    PUT(state, 196, uint8_t, 5, 10, 20, 30, 63);
    PUT(state, 252, uint8_t, 0, 1, 0, 0);
    PUT(state, 552, int32_t, glove ? 0 : 4);
    PUT(state, 720, int64_t, now.tv_sec * 50 + now.tv_nsec / 20000000);
}

UNUSED(P5_GetStatePointer) UNUSED(P5_GetInfoPointer) UNUSED(P5_GetDataPointer) UNUSED(P5_GetLastError)
UNUSED(P5_GetMouseState) UNUSED(P5_SetFilterAmount) UNUSED(P5_CalibrateBendSensors) UNUSED(P5_SaveBendSensors)
UNUSED(P5_GetAbsolutePos) UNUSED(P5_GetRotation) UNUSED(P5_GetFingerBends) UNUSED(P5_GetButtons)
