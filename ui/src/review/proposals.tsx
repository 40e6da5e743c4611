import { Check, Inbox } from 'lucide';
import type { JSX } from 'preact';
import { call } from '../api';
import { Button } from '../parts/controls';
import { Diff } from '../parts/diff';
import { Empty, Problem, When } from '../parts/page';
import { Time } from '../parts/rows';
import { act } from '../parts/toast';
import { loadProposals } from '../projects';
import { useQuery } from '../query';
import type { Proposal } from '../types';
import { capitalised } from '../words';

function Card({ proposal, isFirst }: { proposal: Proposal; isFirst: boolean }): JSX.Element {
  const decide = (operation: string, text: string) => () =>
    act(async () => {
      await call(operation, { id: proposal.id });
      return { text };
    });
  return (
    <article class="card">
      <header>
        <strong>{proposal.client || 'An agent'}</strong>
        <span class="quiet">asks for</span>
        <code>{proposal.tool}</code>
        <span class="quiet spacer origin">in {proposal.scope === 'global' ? 'global memory' : proposal.project}</span>
        <Time time={proposal.proposed_at} />
      </header>
      {proposal.changes.map(({ action, title, diff }, index) => (
        <div key={index} class="change">
          <p dir="auto">
            <span class="tag">{capitalised(action)}</span> {title}
          </p>
          <Diff diff={diff} />
        </div>
      ))}
      {proposal.stale && <Problem>It cannot be approved: {proposal.stale}.</Problem>}
      <div class="buttons">
        <Button
          kind="main"
          shape={Check}
          shortcut={isFirst ? 'a' : undefined}
          disabled={proposal.stale !== null}
          onClick={decide('review_approve', 'Approved.')}
        >
          Approve
        </Button>
        <Button onClick={decide('review_reject', 'Rejected. Nothing was changed.')}>Reject</Button>
      </div>
    </article>
  );
}

export function Proposals({ place }: { place: string }): JSX.Element {
  const loaded = useQuery(0, loadProposals);
  const isHere = ({ scope, project_id }: Proposal): boolean =>
    !place || place === (scope === 'global' ? scope : project_id);
  return (
    <When loaded={loaded}>
      {({ proposals }) =>
        proposals.some(isHere) ? (
          proposals
            .filter(isHere)
            .map((proposal, index) => <Card key={proposal.id} proposal={proposal} isFirst={index === 0} />)
        ) : (
          <Empty shape={Inbox} title="Nothing waits for you" command="lumen config set permissions.forget ask">
            Changes to the persona wait here for your approval, and so do those of any tool that you set to “ask”:
          </Empty>
        )
      }
    </When>
  );
}
