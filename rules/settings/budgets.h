// The `budgets` of the settings.
#pragma once

#include "rules/rules.h"
#include "rules/settings/entries.h"

void settings_budgets(Entry entry, GpuList own_gpus, RulePolicy *policy);
