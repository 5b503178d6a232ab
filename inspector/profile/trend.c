#include "inspector/profile/trend.h"

#include <math.h>

void trend_settle(trend *self)
{
    self->rises += self->pending > 0;
    self->falls += self->pending < 0;
    self->value += self->pending;
    self->pending = 0;
    self->highest = fmax(self->highest, self->value);
    self->lowest = fmin(self->lowest, self->value);
    self->deepest_fall = fmax(self->deepest_fall, self->highest - self->value);
    self->steepest_climb = fmax(self->steepest_climb, self->value - self->lowest);
}

void trend_add(trend *self, uint32_t frame, double change)
{
    if (frame != self->frame)
        trend_settle(self);
    self->frame = frame;
    self->pending += change;
}

double trend_growth(const trend *self)
{
    return fmax(self->value - self->deepest_fall, 0);
}

double trend_drift(const trend *self)
{
    return (self->rises > 1 ? trend_growth(self) : 0) +
           (self->falls > 1 ? fmin(self->value + self->steepest_climb, 0) : 0);
}
