import {
  Circle,
  CircleCheck,
  CircleDotDashed,
  CircleSlash,
  CircleX,
  Eye,
  type LucideIcon,
} from "lucide-react";
import type { WorkStatus } from "#contract/tasks";
import type { Tone } from "../../ui/style";

export const WORK_STATUSES: Record<WorkStatus, { label: string; tone: Tone; icon: LucideIcon }> = {
  pending: { label: "To do", tone: "neutral", icon: Circle },
  in_progress: { label: "In progress", tone: "accent", icon: CircleDotDashed },
  in_review: { label: "In review", tone: "warn", icon: Eye },
  blocked: { label: "Blocked", tone: "bad", icon: CircleSlash },
  failed: { label: "Failed", tone: "bad", icon: CircleX },
  completed: { label: "Done", tone: "good", icon: CircleCheck },
};
