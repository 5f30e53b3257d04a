import { useMutation } from '@tanstack/react-query';
import { Bell, BellOff } from 'lucide-react';
import { canNotify, setNotifying, useIsNotifying } from '../../api/notifications.ts';
import { Button } from '../../ui/Button.tsx';
import { Card } from '../../ui/Card.tsx';
import { Failure } from '../../ui/Notice.tsx';

export function Notifications() {
  const isOn = useIsNotifying();
  const toggle = useMutation({ mutationFn: () => setNotifying(!isOn) });
  if (!canNotify) return null;

  return (
    <Card
      title="Notifications"
      aside={
        <Button icon={isOn ? BellOff : Bell} busy={toggle.isPending} onClick={() => toggle.mutate()}>
          {isOn ? 'Stop notifying me' : 'Notify me'}
        </Button>
      }
    >
      <div className="body">
        <Failure error={toggle.error} />
        <p>
          This browser {isOn ? 'tells' : 'can tell'} you when a call waits for you, as long as the console is
          open in a tab.
        </p>
      </div>
    </Card>
  );
}
